// What the commands that run a server share.

import type { Command } from "commander";
import type { Mocks } from "../api/types.js";
import { print, printNote } from "../base/terminal.js";
import { describeFailure } from "../features/verify/failed-calls.js";
import { openJournalFile } from "../node/journal-file/write.js";
import type { RunningServer } from "../node/loopback.js";
import type { RedactOptions } from "../redact/redactor.js";
import type { Call } from "../session/call.js";
import { SessionCredentials } from "../session/credentials.js";
import { isFailure } from "../session/journal.js";
import { type Session, sessionOf } from "../session/session.js";
import { LONGEST_TIMER_MS } from "../session/waits.js";
import { EXIT } from "./exit.js";
import { wholeNumber } from "./flags.js";
import { type RedactFlags, redactOptions } from "./record-flags.js";

export interface ServingFlags extends RedactFlags {
  tools?: string;
  step?: string;
  journal?: string;
  timeoutCap?: number;
  control?: boolean;
}

export const parsePort: (text: string) => number = wholeNumber(0, 65_535);

export function withServingFlags(command: Command): Command {
  return command
    .option("--tools <file>", "tool definitions")
    .option("--step <name>", "serve this step of the scenario")
    .option("--journal <file>", "add every call to this file, for loadJournal() or `toolmock verify`")
    .option("--control", "also answer the routes under /__toolmock/, for tests in another language")
    .option(
      "--timeout-cap <ms>",
      "the longest that a timeout fault hangs (default: 30000)",
      wholeNumber(0, LONGEST_TIMER_MS),
    );
}

/** Enters the step, and from then on writes each call to the journal file and each failure to standard error. */
export function prepareToServe(mocks: Mocks, flags: ServingFlags, startsServer = false): void {
  const redaction = redactOptions(flags, startsServer);
  mocks.step(flags.step ?? null);
  logCalls(sessionOf(mocks), flags.journal, redaction, false);
}

/** Each fork that the control routes make is a run of its own in the journal file. */
function logCalls(
  session: Session,
  journal: string | undefined,
  redaction: RedactOptions,
  isFork: boolean,
): void {
  session.credentials = new SessionCredentials(redaction);
  session.onFork = (fork) => logCalls(fork, journal, redaction, true);
  const write = journal === undefined ? undefined : failingTheRun(openJournalFile(journal, session, !isFork));
  const printed = new WeakMap<Call, string>();
  const log = (call: Call) => {
    const failure = isFailure(call) && describeFailure(session.credentials.cleanCall(call));
    if (failure && failure !== printed.get(call)) {
      printed.set(call, failure);
      printNote(`${failure}\n`);
    }
    write?.(call);
  };
  session.attach({ name: "server log", create: () => ({ added: log, changed: log }) });
}

/** Once a write has failed, the server exits with an error, after one more try to write what is missing. */
function failingTheRun(write: (call?: Call) => void): (call: Call) => void {
  function end(): void {
    process.exitCode = EXIT.unusable;
    try {
      write();
    } catch (error) {
      printNote(`error: the journal lacks calls: ${(error as Error).message}`);
    }
  }
  return (call) => {
    try {
      write(call);
    } catch (error) {
      printNote(`error: ${(error as Error).message}`);
      process.off("exit", end).once("exit", end);
      throw error;
    }
  };
}

/** Prints the address, alone on standard output for a script to read, and serves until a signal. */
export async function serveUntilStopped(server: RunningServer): Promise<void> {
  // The server does not hold the process open by itself.
  const holding = setInterval(() => {}, LONGEST_TIMER_MS);
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  print(server.url);
  await stopped;
  clearInterval(holding);
  await server.close();
}
