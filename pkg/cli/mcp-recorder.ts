// `toolmock mcp --record`: stands between a client and a real server, and keeps what the server answers.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { joinDescriptions, LISTS } from "../adapters/mcp/listing.js";
import { type Observer, Relay } from "../adapters/mcp/relay/relay.js";
import { relayOnStdio, relayOverHttp } from "../adapters/mcp/relay/serve.js";
import type { Fields } from "../adapters/mcp/rpc.js";
import { unusable } from "../base/errors.js";
import { printNote } from "../base/terminal.js";
import type { McpServerDescription } from "../engine/generated/types.js";
import { lint } from "../features/authoring/lint.js";
import { writeAtomically } from "../node/atomic-write.js";
import { formatDiagnostic } from "../node/diagnostics.js";
import type { MockFile } from "../node/documents.js";
import { startMcpProcess } from "../node/mcp-process.js";
import { MockFiles } from "../node/mock-files.js";
import {
  policyWhileRecording,
  recordMissingCalls,
  refuseUnwritable,
  withRecording,
} from "../node/record-missing.js";
import { Recorder } from "../node/recorder.js";
import { type RedactOptions, Redactor } from "../redact/redactor.js";
import { type Session, sessionOf } from "../session/session.js";
import { EXIT } from "./exit.js";
import { type RecordFlags, redactOptions, refuseExisting, splitAtCommand } from "./record-flags.js";
import { prepareToServe, serveUntilStopped, type ServingFlags } from "./serving.js";
import { readNamedFile } from "./set-modules.js";

export interface RecorderFlags extends RecordFlags, ServingFlags {
  /** The file of --record, or with `onlyMissing` of --record-missing. */
  record: string;
  onlyMissing: boolean;
  saveTools?: string;
  http?: number;
}

export async function recordMcp(operands: string[], flags: RecorderFlags): Promise<void> {
  const { files, server } = splitAtCommand(operands);
  const flag = flags.onlyMissing ? "--record-missing" : "--record";
  if (!server) throw unusable(`${flag} needs the real server's command: ${flag} OUT -- COMMAND ARG...`);
  checkFlags(flag, files, flags);
  const recorder = new ServerRecorder(files, flags);
  const real = await startMcpProcess(server.command, server.args);
  const relay = new Relay(real, recorder);
  try {
    if (flags.http === undefined) await relayOnStdio(relay, real.ended);
    else {
      await serveUntilStopped(await relayOverHttp(relay, flags.http));
      await relay.settle(0);
    }
    recorder.finish();
    if (real.failure) throw real.failure;
  } finally {
    await real.stop();
  }
}

function checkFlags(flag: string, files: readonly string[], flags: RecorderFlags): void {
  if (flags.tools)
    throw unusable(`${flag} takes the tool definitions from the real server, so leave out --tools.`);
  const outputs = [flags.record, flags.saveTools ?? []].flat();
  for (const file of outputs) {
    refuseUnwritable(file);
    refuseExisting(file, flags.force || flags.onlyMissing);
  }
  if (
    outputs.some((file, index) =>
      [...files, ...outputs.slice(0, index)].some((other) => resolve(other) === resolve(file)),
    )
  ) {
    throw unusable(`${flag} and --save-tools each need a file of their own.`);
  }
  if (flags.name?.trim() === "") throw unusable("--name cannot be blank.");
}

/** A call goes to the real server only if the scenario's sets and policies do not say otherwise. */
function openForRecording(files: readonly MockFile[], tools: Fields[]): MockFiles {
  const opened = new MockFiles(files, { tools: { tools } });
  const { options } = opened;
  options.policy ??= policyWhileRecording(options);
  options.policies = { "resources/read": "live", "prompts/get": "live", ...options.policies };
  return opened;
}

/** A schema names credentials without holding any, so only known values are removed, as from a `default`. */
function definitionsText(tools: object[], options: RedactOptions): string {
  const redactor = new Redactor(options);
  const clean = (_key: string, value: unknown) =>
    typeof value === "string" ? redactor.withoutKnown(value) : value;
  return `${JSON.stringify({ tools }, clean, 2)}\n`;
}

/** Keeps the real server's description and tool definitions. The `Recorder` keeps the calls. */
class ServerRecorder implements Observer {
  readonly timeoutCapMs: number | undefined;
  readonly #files: readonly MockFile[];
  readonly #flags: RecorderFlags;
  readonly #redaction: RedactOptions;
  readonly #tools = new Map<unknown, Fields>();
  #toolsFile: string | undefined;
  #toolsText: string | undefined;
  #description: McpServerDescription = {};
  #recorder: Recorder | undefined;
  #hasNews = false;

  constructor(files: readonly string[], flags: RecorderFlags) {
    const { record, onlyMissing, saveTools, force } = flags;
    const given = files.map(readNamedFile);
    this.#files = onlyMissing ? withRecording(given, record) : given;
    // Each run of --record-missing is given the same flags, and the first has written the tools.
    this.#toolsFile = saveTools !== undefined && (force || !existsSync(saveTools)) ? saveTools : undefined;
    this.#flags = flags;
    this.#redaction = redactOptions(flags, true);
    this.timeoutCapMs = flags.timeoutCap;
    // A fault in the files is reported before the real server starts.
    const mocks = openForRecording(this.#files, []).load();
    mocks.step(flags.step ?? null);
    mocks.dispose();
  }

  saw(method: string, result: Fields): void {
    if (method === "tools/list") {
      for (const tool of [result.tools ?? []].flat() as Fields[]) this.#tools.set(tool?.name, tool);
    } else if (method === "initialize" || method === "server/discover") {
      const { instructions, serverInfo = Object(result._meta)["io.modelcontextprotocol/serverInfo"] } =
        result;
      this.#describe({ serverInfo, instructions });
    } else if (Object.hasOwn(LISTS, method)) {
      const [list] = LISTS[method as keyof typeof LISTS];
      this.#describe({ [list]: result[list] });
    } else return;
    this.#hasNews = true;
  }

  /** A part that no set could hold is left out, so that the calls are still recorded. */
  #describe(parts: Fields): void {
    for (const [name, value] of Object.entries(parts)) {
      if (value === undefined || value === null) continue;
      const [fault] = lint({ name: "Recording", mcp: { [name]: value } }).filter(
        ({ severity }) => severity === "error",
      );
      if (fault) printNote(`toolmock: left out the server's ${name}: ${fault.message}`);
      else this.#description = joinDescriptions([this.#description, { [name]: value }]);
    }
  }

  isListed(tool: string): boolean {
    return this.#tools.has(tool);
  }

  open(): Session {
    const files = openForRecording(this.#files, [...this.#tools.values()]);
    const mocks = files.load();
    // If a mock or a "block" policy misspells a tool's name, the real tool would run, so the user is warned.
    for (const found of files.lint()) if (found.code === "unknown-tool") printNote(formatDiagnostic(found));
    prepareToServe(mocks, this.#flags, true);
    this.#saveTools();
    const from = this.#description.serverInfo?.name.trim() || "MCP server";
    const { record, onlyMissing, force, ignore, name = from } = this.#flags;
    const options = { ...this.#redaction, ignore, name, from, describeServer: () => this.#description };
    const recorder = onlyMissing
      ? recordMissingCalls(mocks, this.#files, resolve(record), options)
      : new Recorder(resolve(record), { ...options, replace: force });
    if (!onlyMissing) recorder.follow(mocks);
    this.#recorder = recorder;
    return sessionOf(mocks);
  }

  save(): void {
    if (!this.#hasNews || !this.#recorder) return;
    try {
      if (this.#recorder.hasSaved) this.#recorder.save();
      this.#saveTools();
      this.#hasNews = false;
    } catch (error) {
      // The client is answered all the same, and the next save tries again.
      printNote(`error: ${(error as Error).message}`);
    }
  }

  finish(): void {
    const { record, onlyMissing } = this.#flags;
    if (this.#recorder?.hasSaved) {
      this.#recorder.save();
      return printNote(`Wrote ${record}.`);
    }
    printNote(`The real server answered no call, so ${record} was not written.`);
    if (!onlyMissing) process.exitCode = EXIT.no;
  }

  #saveTools(): void {
    if (this.#toolsFile === undefined) return;
    const text = definitionsText([...this.#tools.values()], this.#redaction);
    if (text === this.#toolsText) return;
    writeAtomically(this.#toolsFile, text, { overwrite: this.#flags.force || this.#toolsText !== undefined });
    this.#toolsText = text;
  }
}
