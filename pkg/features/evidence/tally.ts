import type { Decision, FallbackUsed, Reply } from "../../engine/generated/types.js";
import type { Call, Via } from "../../session/call.js";
import type { Attachment, Journal, JournalListener } from "../../session/journal.js";
import { type Counts, noCounts } from "./counts.js";
import { ArgumentOutline } from "./outline.js";

export interface ToolTally extends Counts {
  sent: ArgumentOutline;
  /** The answers that no case gave, each once. */
  fallbacks: Map<string, FallbackUsed>;
  /** Calls that get the same answer share its decision, which need not be noted again. */
  lastFallback?: Decision;
  /** Probes that found nothing, and how many real calls had succeeded by then. */
  missedProbes?: { count: number; executed: number };
}

/** Counts a journal's calls only when asked or when calls are dropped, which keeps each call quick. */
class LazyTally implements JournalListener {
  readonly #journal: Journal;
  readonly #tally = new Tally();
  #counted = 0;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  upToDate(): Tally {
    for (const call of this.#journal.after(this.#counted)) this.#tally.count(call);
    this.#counted = this.#journal.total;
    return this.#tally;
  }

  changed(call: Call): void {
    this.upToDate().settle(call);
  }

  dropping(): void {
    this.upToDate();
  }
}

export const TALLY: Attachment<LazyTally> = { name: "tally", create: (journal) => new LazyTally(journal) };

/** The counts of every call so far, those that the journal dropped included. */
export function tallyOf(journal: Journal): Tally {
  return journal.listener(TALLY).upToDate();
}

/** What the calls of each tool came to. */
export class Tally {
  readonly tools: Map<string, ToolTally> = new Map();
  readonly #pending = new WeakSet<Call>();

  of(tool: string): ToolTally {
    let tally = this.tools.get(tool);
    if (!tally)
      this.tools.set(tool, (tally = { ...noCounts(), sent: new ArgumentOutline(), fallbacks: new Map() }));
    return tally;
  }

  /** Each call must be counted once only. */
  count(call: Call): void {
    const { outcome, response, step, setIndex } = call.decision;
    const tally = this.of(call.tool);
    if (outcome === "live") {
      tally.outcomes.pending++;
      this.#pending.add(call);
      this.settle(call);
    } else if (response && wasServed(call)) {
      tally.outcomes.mocked++;
      tally.layers[call.via]++;
      tally.exercised[resultKind(response, call.via)]++;
      tally.sent.add(call.args);
      if (outcome !== "case" && call.decision !== tally.lastFallback) {
        tally.lastFallback = call.decision;
        tally.fallbacks.set(JSON.stringify([step, setIndex]), { step, setIndex });
      }
    } else {
      tally.outcomes.unanswered++;
    }
  }

  /** For a call that was counted before its real tool was done. Any other, as from before a reset, is passed over. */
  settle(call: Call): void {
    if (!call.live || !this.#pending.delete(call)) return;
    const { outcomes } = this.of(call.tool);
    outcomes.pending--;
    outcomes[call.live.ok ? "executed" : "failed"]++;
  }

  /** Takes back a real call's success, when an execution check finds that it failed or may have been mocked. */
  discount(call: Call, outcome: "failed" | "pending"): void {
    if (!call.live?.ok) return;
    const { outcomes, probes } = this.of(call.tool);
    outcomes.executed--;
    outcomes[outcome]++;
    probes.confirmed = Math.min(probes.confirmed, outcomes.executed);
  }
}

/** Beside a response, an explanation says that it could not be sent. That of malformed arguments is another matter. */
function wasServed({ explanation, decision }: Call): boolean {
  return explanation === undefined || decision.malformedArgs === true;
}

function resultKind({ fault, isError, status = 200 }: Reply, via: Via): keyof Counts["exercised"] {
  if (fault === "timeout" || fault === "malformed") return fault;
  // Over HTTP only a status or a fault shows the agent an error.
  const failed = via === "http" ? status >= 400 || fault !== undefined : isError;
  return failed ? "error" : "success";
}
