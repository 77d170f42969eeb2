// `toolmock mcp --record`: stands between a client and a real server, and keeps what the server answers.

import { accessSync, constants } from "node:fs";
import { dirname, resolve } from "node:path";
import type { McpOptions } from "../adapters/mcp/options.js";
import type { Mocks } from "../api/types.js";
import { unusable } from "../base/errors.js";
import { hasRecording, recordingText } from "../features/recording/live.js";
import { printRedaction, type RecordOptions } from "../features/recording/options.js";
import { writeAtomically, writeError } from "../node/atomic-write.js";
import { connectMcp, type McpConnection } from "../node/mcp-client.js";
import { type RedactOptions, Redactor } from "../redact/redactor.js";
import { type Session, sessionOf } from "../session/session.js";
import { LONGEST_TIMER_MS } from "../session/waits.js";
import { EXIT } from "./exit.js";
import { openFiles } from "./flags.js";
import { type RecordFlags, redactOptions, refuseExisting, splitAtCommand } from "./record-flags.js";

export interface RecorderFlags extends RecordFlags {
  record: string;
  saveTools?: string;
  tools?: string;
}

type Serve = (mocks: Mocks, options: McpOptions) => Promise<void>;

export async function recordMcp(operands: string[], flags: RecorderFlags, serve: Serve): Promise<void> {
  const { files, server } = splitAtCommand(operands);
  if (!server) throw unusable("--record needs the real server's command: --record OUT -- COMMAND ARG...");
  if (flags.tools)
    throw unusable("--record takes the tool definitions from the real server, so leave out --tools.");
  const outputs = [flags.record, flags.saveTools ?? []].flat();
  for (const file of outputs) refuseUnwritable(file, flags.force);
  if (
    outputs.some((file, index) =>
      [...files, ...outputs.slice(0, index)].some((other) => resolve(other) === resolve(file)),
    )
  ) {
    throw unusable("--record and --save-tools each need a file of their own.");
  }
  if (flags.name?.trim() === "") throw unusable("--name cannot be blank.");
  const redaction = redactOptions(flags, true);

  const real = await connectMcp(server);
  try {
    const tools = await real.listTools();
    const mocks = openFiles(files, { policy: "live", tools: { tools } }).load();
    if (flags.saveTools !== undefined) {
      writeAtomically(flags.saveTools, definitionsText(tools, redaction), { overwrite: flags.force });
    }
    const options = { ...redaction, ignore: flags.ignore, name: flags.name ?? real.name, from: real.name };
    const recorder = new Recorder(sessionOf(mocks), flags, options);
    await serve(mocks, {
      name: real.name,
      instructions: real.instructions,
      live: (tool, args, signal) => forward(real, tool, args, signal).finally(() => recorder.saveSoon()),
    });
    recorder.finish();
  } finally {
    await real.close();
  }
}

/** A schema names credentials without holding any, so only known values are removed, as from a `default`. */
function definitionsText(tools: object[], options: RedactOptions): string {
  const redactor = new Redactor(options);
  const clean = (_key: string, value: unknown) =>
    typeof value === "string" ? redactor.withoutKnown(value) : value;
  return `${JSON.stringify({ tools }, clean, 2)}\n`;
}

/** A session of real calls must not be lost to a mistyped folder. */
function refuseUnwritable(file: string, force: boolean | undefined): void {
  try {
    accessSync(dirname(file), constants.W_OK);
  } catch (cause) {
    throw writeError(file, cause);
  }
  refuseExisting(file, force);
}

async function forward(
  real: McpConnection,
  tool: string,
  args: object,
  signal: AbortSignal,
): Promise<object> {
  JSON.stringify(args, (_key, value: unknown) => {
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    // A rounded id could reach the wrong record.
    throw new Error("its arguments hold a number past 2^53, which would reach the real server rounded");
  });
  // It is for the client to give up.
  return real.callTool(tool, args, { signal, timeoutMs: LONGEST_TIMER_MS });
}

/** Writes the set again as calls come, since a client may end its servers without warning. */
class Recorder {
  readonly #session: Session;
  readonly #file: string;
  readonly #options: RecordOptions;
  readonly #listed = new Set<string>();
  #mayOverwrite: boolean;
  #timer: NodeJS.Timeout | undefined;
  #lastTookMs = 0;
  #isFinished = false;

  constructor(session: Session, { record, force = false }: RecorderFlags, options: RecordOptions) {
    this.#session = session;
    this.#file = record;
    this.#options = options;
    this.#mayOverwrite = force;
  }

  /** The pause grows with the set, so that writing stays a small share of the time. */
  saveSoon(): void {
    if (this.#isFinished) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      try {
        // A call that is still running would be reported as having no result.
        this.#save(() => {});
      } catch (error) {
        console.error(`error: ${(error as Error).message}`);
      }
    }, this.#lastTookMs * 4);
  }

  finish(): void {
    this.#isFinished = true;
    clearTimeout(this.#timer);
    if (this.#save(undefined)) return console.error(`Wrote ${this.#file}.`);
    console.error(`The real server answered no call, so ${this.#file} was not written.`);
    process.exitCode = EXIT.no;
  }

  #save(onWarning: RecordOptions["onWarning"]): boolean {
    if (!hasRecording(this.#session)) return false;
    const started = performance.now();
    const onRedact: RecordOptions["onRedact"] = (redaction) => {
      const place = JSON.stringify({ ...redaction, count: 1 });
      if (!this.#listed.has(place)) printRedaction({ ...redaction, count: 1 });
      this.#listed.add(place);
    };
    const text = recordingText([this.#session], { ...this.#options, onRedact, onWarning }, false);
    writeAtomically(this.#file, text, { overwrite: this.#mayOverwrite });
    this.#mayOverwrite = true;
    this.#lastTookMs = performance.now() - started;
    return true;
  }
}
