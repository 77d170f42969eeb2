import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { ToolmockError } from "../../base/errors.js";
import { coverage, describedCases } from "../../features/evidence/report.js";
import { Tally } from "../../features/evidence/tally.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { writeError } from "../atomic-write.js";
import { type CallLine, SIGNATURE, type StartLine, VERSION } from "./format.js";

/**
 * Starts a run in the file, and gives the function that adds a call. Each is written before it is answered,
 * so a kill loses nothing. Earlier runs stay, since a client may start its server again for every call.
 */
export function openJournalFile(
  file: string,
  session: Session,
  clean: (call: Call) => Call,
): (call: Call) => void {
  const run = randomUUID();
  const { engine } = session;
  const cases = describedCases(engine).map(({ uses, depth, ...described }) => described);
  const tools = engine.tools().map(({ name, mayWrite }) => ({ name, mayWrite }));
  const start: StartLine = { toolmock: "journal", version: VERSION, run, cases, tools };
  append(file, start);

  const ids = new WeakMap<Call, number>();
  let count = 0;
  return (call) => {
    const id = ids.get(call) ?? count++;
    ids.set(call, id);
    const alone = new Tally();
    alone.count(call);
    const line: CallLine = {
      run,
      id,
      arguments: coverage(engine, call.tool, alone.of(call.tool)),
      call: clean(call),
    };
    append(file, start, line);
  };
}

/** Opens the file anew each time, so a test may remove it to start afresh while the server runs. */
function append(file: string, start: StartLine, line?: CallLine): void {
  let descriptor: number | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true });
    // Private, as the search for credentials can miss.
    descriptor = openSync(file, "a+", 0o600);
    const { size } = fstatSync(descriptor);
    const opening = size > 0 && line ? "" : `${separator(file, descriptor, size)}${JSON.stringify(start)}\n`;
    appendFileSync(descriptor, line ? `${opening}${JSON.stringify(line)}\n` : opening);
  } catch (cause) {
    throw cause instanceof ToolmockError ? cause : writeError(file, cause);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** What must come before a new line: a line end, if a killed run left its last line unfinished. */
function separator(file: string, descriptor: number, size: number): string {
  if (size === 0) return "";
  const read = (position: number, length: number) => {
    const bytes = Buffer.alloc(length);
    return bytes.toString("utf8", 0, readSync(descriptor, bytes, 0, length, position));
  };
  if (read(0, SIGNATURE.length) !== SIGNATURE) {
    throw new ToolmockError("file-exists", `${file} is not a toolmock journal, and was left as it is.`);
  }
  return read(size - 1, 1) === "\n" ? "" : "\n";
}
