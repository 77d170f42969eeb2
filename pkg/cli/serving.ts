// What the commands that run a server share.

import type { Command } from "commander";
import type { Mocks } from "../api/types.js";
import { describeFailure } from "../features/verify/failed-calls.js";
import { openJournalFile } from "../node/journal-file/write.js";
import type { RunningServer } from "../node/loopback.js";
import type { Call } from "../session/call.js";
import { isFailure } from "../session/journal.js";
import { sessionOf } from "../session/session.js";
import { LONGEST_TIMER_MS } from "../session/waits.js";
import { wholeNumber } from "./flags.js";
import { type RedactFlags, redactOptions } from "./record-flags.js";

export interface ServingFlags extends RedactFlags {
  tools?: string;
  step?: string;
  journal?: string;
  timeoutCap?: number;
}

export const parsePort: (text: string) => number = wholeNumber(0, 65_535);

export function withServingFlags(command: Command): Command {
  return command
    .option("--tools <file>", "tool definitions")
    .option("--step <name>", "serve this step of the scenario")
    .option("--journal <file>", "add every call to this file, for loadJournal() or `toolmock verify`")
    .option(
      "--timeout-cap <ms>",
      "the longest that a timeout fault hangs (default: 30000)",
      wholeNumber(0, LONGEST_TIMER_MS),
    );
}

/** Enters the step, and from then on writes each call to the journal file and each failure to standard error. */
export function prepareToServe(mocks: Mocks, flags: ServingFlags, startsServer = false): void {
  const session = sessionOf(mocks);
  const clean = session.redactCalls(redactOptions(flags, startsServer));
  mocks.step(flags.step ?? null);
  const write = flags.journal === undefined ? undefined : openJournalFile(flags.journal, session, clean);
  const log = (call: Call) => {
    write?.(call);
    if (call.explanation !== undefined || isFailure(call)) console.error(`${describeFailure(clean(call))}\n`);
  };
  session.attach({ name: "server log", create: () => ({ added: log, changed: log }) });
}

/** Prints the address, alone on standard output for a script to read, and serves until a signal. */
export async function serveUntilStopped(server: RunningServer): Promise<void> {
  // The server does not hold the process open by itself.
  const holding = setInterval(() => {}, LONGEST_TIMER_MS);
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  console.log(server.url);
  await stopped;
  clearInterval(holding);
  await server.close();
}
