import type { Decision, Explanation } from "toolmock";
import { type RecordChange, sessionOf } from "../../../pkg/entries/authoring.js";
import { attempt, type Attempt } from "../../base/attempt.js";
import { memoizeLast } from "../../base/memoize.js";
import type { Analysis } from "./analysis.js";

export interface TriedCall {
  tool: string;
  args: string;
}

function replay({ mocks }: Analysis, calls: readonly TriedCall[], last?: TriedCall) {
  const fork = mocks.fork();
  const decisions = calls.map(({ tool, args }) => attempt(() => fork.call(tool, args)));
  const explanation = last && attempt(() => fork.explain(last.tool, last.args));
  const changes = sessionOf(fork).engine.changes();
  fork.dispose();
  return { decisions, changes, explanation };
}

interface Played {
  decisions: Attempt<Decision>[];
  changes: RecordChange[];
}

/** The state of the Try it panel. */
export class Trial {
  isShown = true;
  mode: "call" | "transcript" = "call";
  transcript = "";
  onlyUnmatched = false;
  pagesShown = 1;
  /** The name of the tool being tried, if the set does not have that tool. */
  otherTool: string | undefined;
  /** The arguments typed so far, by tool. */
  readonly args = new Map<string, string>();
  /** Calls made before the one being tried. They advance sequences, counts, state and records. */
  earlier: readonly TriedCall[] = [];

  readonly #explain = memoizeLast(
    (analysis: Analysis, earlier: readonly TriedCall[], tool: string, args: string) =>
      replay(analysis, earlier, { tool, args }).explanation,
  );

  /** The engine's decision on each call when they are made in order, and the records that they leave changed. */
  readonly played: (analysis: Analysis, calls: readonly TriedCall[]) => Played = memoizeLast(
    (analysis: Analysis, calls: readonly TriedCall[]) => replay(analysis, calls),
  );

  load({ tool, args }: TriedCall, earlier: readonly TriedCall[] = []): void {
    this.args.set(tool, args.trim() === "" ? "{}" : args);
    this.isShown = true;
    this.mode = "call";
    this.earlier = earlier;
  }

  /** Explains the call in Try it. Returns undefined if no call of this tool is being tried. */
  explain(analysis: Analysis, tool: string): Attempt<Explanation> | undefined {
    const args = this.args.get(tool) ?? "";
    if (this.otherTool !== undefined && tool !== this.otherTool) return undefined;
    if (!this.isShown || this.mode !== "call" || args.trim() === "") return undefined;
    return this.#explain(analysis, this.earlier, tool, args);
  }
}
