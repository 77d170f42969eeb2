import type { Mocks } from "../../api/types.js";
import { deepFreeze } from "../../base/objects.js";
import type { CaseUsage, Decision } from "../../engine/generated/types.js";
import { type Facts, noCounts } from "../../features/evidence/counts.js";
import { assemble } from "../../features/evidence/merge.js";
import { TALLY, tallyOf } from "../../features/evidence/tally.js";
import type { CaseEvidence, EvidenceReport } from "../../features/evidence/types.js";
import { verify } from "../../features/verify/verify.js";
import type { Call } from "../../session/call.js";
import { type Attachment, Journal, sizeOfArguments } from "../../session/journal.js";
import { SESSION } from "../../session/session.js";
import { pathText } from "../read-file.js";
import type { CallLine, StartLine } from "./format.js";
import { linesOf, readJournal } from "./read.js";

/** The calls in a journal file. The Vitest and Jest matchers take it as they take mocks. */
export type LoadedJournal = Pick<Mocks, "calls" | "verify" | "report">;

type CountedCase = CaseUsage & CaseEvidence;

/** Reads the `--journal` file of `toolmock serve` or `toolmock mcp` as it is now. The server may still run. */
export function loadJournal(file: string | URL): LoadedJournal {
  const path = pathText(file);
  return journalFromLines(linesOf(path), path);
}

export function journalFromLines(lines: Iterable<string>, file: string): LoadedJournal {
  const runs = new JournalledRuns();
  for (const line of readJournal(lines, file)) {
    if ("cutAt" in line) runs.journal.add(lostCall(line.cutAt));
    else if ("call" in line) runs.addCall(line);
    else runs.start(line);
  }
  const { journal, tools } = runs;
  const report = () => runs.report();
  const loaded: LoadedJournal = {
    calls: deepFreeze(journal.calls),
    // The server removed the credentials, and kept those that it was told to.
    verify: (options) =>
      verify({ journal, tools, usage: () => runs.usage(), report, clean: (call) => call }, options),
    report,
  };
  // All that the matchers read of a session.
  return Object.defineProperty(loaded, SESSION, { value: { journal, engine: { tools: () => tools } } });
}

/** Stands for whatever an unfinished line held, which may have been a call that failed. */
function lostCall(place: string): Call {
  const tool = "(unknown)";
  const explanation = `${place}: the journal was cut short here, so a call was not seen. The server was killed while writing, or the disk was full.`;
  return {
    tool,
    args: undefined,
    rawArgs: "",
    via: "direct",
    decision: { tool, outcome: "blocked" },
    explanation,
  };
}

/** What the lines so far add up to. It holds no more calls than a journal in memory does. */
class JournalledRuns {
  readonly tools: StartLine["tools"] = [];
  /** By run and id. Null once the journal has dropped a call that was complete. */
  readonly #calls = new Map<string, Call | null>();
  readonly #forgetting: Attachment = {
    name: "ids",
    create: () => ({ dropping: (calls) => this.#forget(calls) }),
  };
  readonly journal = new Journal([TALLY, this.#forgetting], sizeWithResponse);
  readonly #keys = new WeakMap<Call, string>();
  readonly #casesByIdentity = new Map<string, CountedCase>();
  readonly #casesByRun = new Map<string, CountedCase>();
  /** Each distinct account of which arguments were checked, as JSON. */
  readonly #coverage = new Set<string>();
  readonly #runs = new Set<string>();

  /** Runs share a case only if it is the same one, since the sets may have changed between them. */
  start({ run, cases, tools }: StartLine): void {
    this.#runs.add(run);
    for (const tool of tools) this.tools.push(tool);
    for (const listed of cases) {
      const identity = caseKey(listed.id, listed);
      const counted = this.#casesByIdentity.get(identity) ?? { ...listed, depth: 0, uses: 0 };
      this.#casesByIdentity.set(identity, counted);
      this.#casesByRun.set(caseKey(run, listed), counted);
    }
  }

  addCall({ run, id, call, arguments: paths }: CallLine): void {
    const key = `${run} ${id}`;
    const earlier = this.#calls.get(key);
    this.#coverage.add(JSON.stringify([call.tool, paths]));
    if (earlier) return this.journal.amend(earlier, call);
    // A late failure of a call that was dropped must still be reported.
    if (earlier === null && call.explanation === undefined) return;
    this.#calls.set(key, call);
    this.#keys.set(call, key);
    this.journal.add(call);
    const used = this.#casesByRun.get(caseKey(run, call.decision));
    if (used) used.uses++;
  }

  usage(): CountedCase[] {
    return [...this.#casesByIdentity.values()];
  }

  /** Each source gives a part of what is known of a tool, and `assemble` adds the parts up. */
  report(): EvidenceReport {
    const nothing = { ...noCounts(), mayWrite: false, cases: [], arguments: { checked: [], unchecked: [] } };
    const part = (tool: string, facts: Partial<Facts>): [string, Facts] => [tool, { ...nothing, ...facts }];
    const named = new Set(this.tools.map(({ name }) => name));
    const coverage = Array.from(this.#coverage, (json) => JSON.parse(json) as [string, Facts["arguments"]]);
    return assemble(this.#runs.size, [
      ...this.tools.map(({ name, mayWrite }) => part(name, { mayWrite })),
      ...this.usage().map((counted) => part(counted.tool, { cases: [counted] })),
      ...coverage.map(([tool, paths]) => part(tool, { arguments: paths })),
      ...Array.from(tallyOf(this.journal).tools, ([tool, counts]) =>
        part(tool, { ...counts, mayWrite: !named.has(tool) }),
      ),
    ]);
  }

  #forget(dropped: readonly Call[]): void {
    for (const call of dropped) {
      const { outcome, computed, response } = call.decision;
      const isPending =
        outcome === "live" ? !call.live : call.delivery === "pending" || (computed && !response);
      if (!isPending && this.#keys.has(call)) this.#calls.set(this.#keys.get(call)!, null);
    }
  }
}

/** In memory, calls share their responses. Read from a file, each has a copy. */
function sizeWithResponse(call: Call): number {
  return sizeOfArguments(call) + 2 * (call.decision.response?.body.length ?? 0);
}

function caseKey(scope: string, place: Omit<Decision, "outcome">): string {
  return JSON.stringify([scope, place.tool, place.step, place.set, place.setIndex, place.case]);
}
