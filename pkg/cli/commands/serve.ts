import { type Command, InvalidArgumentError } from "commander";
import { wholeOrigin } from "../../adapters/http/pass-through.js";
import { unusable } from "../../base/errors.js";
import { sessionOf } from "../../session/session.js";
import { filesArgument } from "../flags.js";
import { addRedactFlags, openRecording, recordMissingOption } from "../record-flags.js";
import {
  parsePort,
  prepareToServe,
  serveUntilStopped,
  type ServingFlags,
  withServingFlags,
} from "../serving.js";

interface Flags extends ServingFlags {
  port?: number;
  live?: string;
  recordMissing?: string;
}

export function addServe(program: Command): void {
  const command = program
    .command("serve")
    .description("serve the http tools on loopback, and print the address")
    .addArgument(filesArgument().argOptional())
    .option("--port <port>", "the port (default: a free one)", parsePort)
    .option("--live <origin>", "send whatever no set answers there to this real service", parseOrigin)
    .addOption(recordMissingOption().conflicts("control"));
  addRedactFlags(withServingFlags(command)).action(serve);
}

function parseOrigin(text: string): string {
  const origin = wholeOrigin(text);
  if (origin) return origin;
  throw new InvalidArgumentError("It must be an origin with no path, such as https://api.example.");
}

async function serve(files: string[], flags: Flags): Promise<void> {
  const policies = flags.live === undefined ? {} : { [flags.live]: "live" as const };
  const mocks = openRecording(files, flags, { policies });
  const { engine } = sessionOf(mocks);
  // An origin's policy takes any path, with no route.
  const takesAnyPath =
    engine.decideRequest({ method: "GET", url: "/", headers: [], body: "" }).decision.outcome !== "blocked";
  if (!flags.control && !takesAnyPath && !engine.tools().some(({ request }) => request !== undefined)) {
    throw unusable('no tool has a "request", such as "GET /users/{id}", so there is nothing to serve.');
  }
  prepareToServe(mocks, flags);
  const { serveMocks } = await import("../../adapters/http/server.js");
  await serveUntilStopped(
    await serveMocks(mocks, { port: flags.port, control: flags.control, timeoutCapMs: flags.timeoutCap }),
  );
}
