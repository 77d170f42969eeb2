import type { Command } from "commander";
import { unusable } from "../../base/errors.js";
import { sessionOf } from "../../session/session.js";
import { filesArgument, openFiles } from "../flags.js";
import { addRedactFlags } from "../record-flags.js";
import {
  parsePort,
  prepareToServe,
  serveUntilStopped,
  type ServingFlags,
  withServingFlags,
} from "../serving.js";

export function addServe(program: Command): void {
  const command = program
    .command("serve")
    .description("serve the http tools on loopback, and print the address")
    .addArgument(filesArgument())
    .option("--port <port>", "the port (default: a free one)", parsePort);
  addRedactFlags(withServingFlags(command)).action(serve);
}

async function serve(files: string[], flags: ServingFlags & { port?: number }): Promise<void> {
  const mocks = openFiles(files, undefined, flags.tools).load();
  if (
    !sessionOf(mocks)
      .engine.tools()
      .some(({ request }) => request !== undefined)
  ) {
    throw unusable('no tool has a "request", such as "GET /users/{id}", so there is nothing to serve.');
  }
  prepareToServe(mocks, flags);
  const { serveMocks } = await import("../../adapters/http/server.js");
  await serveUntilStopped(await serveMocks(mocks, { port: flags.port, timeoutCapMs: flags.timeoutCap }));
}
