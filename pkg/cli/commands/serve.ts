import type { Command } from "commander";
import { unusable } from "../../core/errors.js";
import { sessionOf } from "../../core/session-of.js";
import { filesArgument, openFiles } from "../files.js";
import { addRedactFlags } from "../record-flags.js";
import {
  parsePort,
  prepareToServe,
  type ServingFlags,
  serveUntilStopped,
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
  const { serveMocks } = await import("../../http/server.js");
  await serveUntilStopped(await serveMocks(mocks, { port: flags.port, timeoutCapMs: flags.timeoutCap }));
}
