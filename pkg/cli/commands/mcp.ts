import { existsSync } from "node:fs";
import type { Command } from "commander";
import { warnOfMissingSchemas } from "../../adapters/mcp/listing.js";
import type { Mocks } from "../../api/types.js";
import { unusable } from "../../base/errors.js";
import { recordMode } from "../../node/record-mode.js";
import { sessionOf } from "../../session/session.js";
import { filesArgument, openFiles } from "../flags.js";
import {
  addRecordFlags,
  openRecording,
  type RecordFlags,
  recordMissingOption,
  splitAtCommand,
} from "../record-flags.js";
import {
  parsePort,
  prepareToServe,
  serveUntilStopped,
  type ServingFlags,
  withServingFlags,
} from "../serving.js";

interface Flags extends ServingFlags, RecordFlags {
  record?: string;
  recordMissing?: string;
  saveTools?: string;
  http?: number;
}

export function addMcp(program: Command): void {
  const command = program
    .command("mcp")
    .description("run a mock MCP server on standard input and output")
    .usage("[options] [files...] [--record <file> -- <command...>]")
    .addArgument(filesArgument().argOptional())
    .option(
      "--http <port>",
      "serve Streamable HTTP on loopback instead, and print the address (0: a free port)",
      parsePort,
    );
  withServingFlags(command)
    .option(
      "--record <file>",
      "pass calls on to the server that is named after --, and write its answers as a set",
    )
    .addOption(recordMissingOption().conflicts("record"))
    .option("--save-tools <file>", "with --record: write the real server's tool definitions too");
  addRecordFlags(command).action(mcp);
}

async function mcp(operands: string[], flags: Flags): Promise<void> {
  const { recordMissing, record = recordMissing } = flags;
  if (flags.control && (flags.http === undefined || record !== undefined))
    throw unusable("--control needs --http, and does not go with recording.");
  if (recordMissing !== undefined && recordMode().mode === "none") {
    // Nothing may go out, so the real server is not started. The tools are those that an earlier run saved.
    const tools = flags.saveTools !== undefined && existsSync(flags.saveTools) ? flags.saveTools : undefined;
    return serve(openRecording(splitAtCommand(operands).files, { ...flags, tools }), flags);
  }
  if (record !== undefined) {
    const { recordMcp } = await import("../mcp-recorder.js");
    return recordMcp(operands, { ...flags, record, onlyMissing: recordMissing !== undefined });
  }
  if (flags.saveTools ?? flags.force ?? flags.name ?? flags.ignore) {
    throw unusable("--save-tools, --force, --name and --ignore need --record or --record-missing.");
  }
  if (operands.length === 0 && !flags.control)
    throw unusable("give set files to serve, or --record OUT -- COMMAND.");
  return serve(openFiles(operands, undefined, flags.tools).load(), flags);
}

/** Resolves once the server has stopped. */
async function serve(mocks: Mocks, flags: Flags): Promise<void> {
  const session = sessionOf(mocks);
  const options = { timeoutCapMs: flags.timeoutCap };
  prepareToServe(mocks, flags);
  warnOfMissingSchemas(session, options);
  if (flags.http === undefined) {
    const { serveOnStdio } = await import("../../adapters/mcp/stdio.js");
    return serveOnStdio(session, options);
  }
  const { serveOverHttp } = await import("../../adapters/mcp/http.js");
  return serveUntilStopped(
    await serveOverHttp(mocks, { ...options, port: flags.http, control: flags.control }),
  );
}
