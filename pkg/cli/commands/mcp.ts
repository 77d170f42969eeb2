import type { Command } from "commander";
import { sessionOf } from "../../core/session-of.js";
import type { Mocks } from "../../core/types.js";
import { warnOfMissingSchemas } from "../../mcp/listing.js";
import type { McpOptions } from "../../mcp/options.js";
import { filesArgument, openFiles } from "../files.js";
import {
  parsePort,
  prepareToServe,
  type ServingFlags,
  serveUntilStopped,
  withServingFlags,
} from "../serving.js";

interface Flags extends ServingFlags {
  http?: number;
}

export function addMcp(program: Command): void {
  const command = program
    .command("mcp")
    .description("run a mock MCP server on standard input and output")
    .addArgument(filesArgument())
    .option(
      "--http <port>",
      "serve Streamable HTTP on loopback instead, and print the address (0: a free port)",
      parsePort,
    );
  withServingFlags(command).action((files: string[], flags: Flags) =>
    serve(openFiles(files, undefined, flags.tools).load(), flags),
  );
}

/** Resolves once the server has stopped. */
async function serve(mocks: Mocks, flags: Flags, given: McpOptions = {}): Promise<void> {
  const session = sessionOf(mocks);
  const options = { ...given, timeoutCapMs: flags.timeoutCap };
  prepareToServe(mocks, flags);
  warnOfMissingSchemas(session, options);
  if (flags.http === undefined) {
    const { serveOnStdio } = await import("../../mcp/stdio.js");
    return serveOnStdio(session, options);
  }
  const { serveOverHttp } = await import("../../mcp/http.js");
  return serveUntilStopped(await serveOverHttp(session, options, flags.http));
}
