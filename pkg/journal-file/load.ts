import { ToolmockError } from "../core/errors.js";
import { deepFreeze } from "../core/freeze.js";
import { isFailure } from "../core/journal.js";
import { createMocks } from "../core/mocks.js";
import { SESSION, sessionOf } from "../core/session-of.js";
import type { Call, Mocks } from "../core/types.js";
import type { CaseUsage, Decision } from "../generated/types.js";
import { pathText, readFile } from "../node/read-file.js";
import { type CallLine, SIGNATURE, type StartLine, VERSION } from "./format.js";

/** The calls in a journal file. The Vitest and Jest matchers take it as they take mocks. */
export type LoadedJournal = Pick<Mocks, "calls" | "verify">;

/** Reads the `--journal` file of `toolmock serve` or `toolmock mcp` as it is now. The server may still run. */
export function loadJournal(file: string | URL): LoadedJournal {
  const { calls, cases } = readLines(pathText(file));
  const mocks = createMocks([]);
  const session = sessionOf(mocks);
  for (const call of calls) {
    session.journal.add(call);
    if (call.explanation !== undefined && !isFailure(call)) session.journal.addFailure(call);
    const used = cases.get(caseKey(call.decision));
    if (used) used.uses++;
  }
  // The sets that answered are in another process, so their counts come from the file.
  session.engine.usage = () => [...cases.values()];
  const journal: LoadedJournal = { calls: mocks.calls, verify: (options) => mocks.verify(options) };
  return Object.defineProperty(journal, SESSION, { value: session });
}

function caseKey({ tool, step, set, setIndex, case: index }: Omit<Decision, "outcome">): string {
  return JSON.stringify([tool, step, set, setIndex, index]);
}

function readLines(file: string): { calls: Iterable<Call>; cases: Map<string, CaseUsage> } {
  const lines = new TextDecoder().decode(readFile(file)).split("\n");
  if (!lines[0]?.startsWith(SIGNATURE)) {
    throw new ToolmockError(
      "bad-value",
      `${file} is not a toolmock journal. A server writes one with --journal.`,
    );
  }
  const calls = new Map<string, Call>();
  const cases = new Map<string, CaseUsage>();
  for (const [index, text] of lines.entries()) {
    const line = parse(text);
    const place = `${file}:${index + 1}`;
    if (line?.toolmock && line.version !== VERSION) {
      const message = `${place}: the journal has version ${line.version}, and this toolmock reads ${VERSION}. Update toolmock.`;
      throw new ToolmockError("version", message);
    }
    if (Array.isArray(line?.cases)) {
      for (const listed of line.cases) cases.set(caseKey(listed), { ...listed, depth: 0, uses: 0 });
    } else if (isCall(line?.call)) calls.set(`${line.run} ${line.id}`, deepFreeze(line.call));
    // A line may be unfinished where a run ends. Its call was not answered.
    else if (text.trim() !== "" && !(lines[index + 1]?.startsWith(SIGNATURE) ?? true)) {
      throw new ToolmockError("syntax", `${place}: this line is damaged, so a call may be missing.`);
    }
  }
  return { calls: calls.values(), cases };
}

function parse(text: string): Partial<StartLine & CallLine> | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

function isCall(call: Partial<Call> | undefined): call is Call {
  return [call?.tool, call?.rawArgs, call?.decision?.outcome].every((field) => typeof field === "string");
}
