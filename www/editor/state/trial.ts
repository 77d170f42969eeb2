import type { Decision, Explanation } from "toolmock";
import type { Analysis } from "./analysis.js";
import { attempt, type Verdict } from "./attempt.js";

export interface TriedCall {
  tool: string;
  args: string;
}

/** Keeps the last result for as long as it is asked with the same inputs. */
export function remembering<Inputs extends unknown[], Result>(
  compute: (...inputs: Inputs) => Result,
): (...inputs: Inputs) => Result {
  let last: { inputs: Inputs; result: Result } | undefined;
  return (...inputs) => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) {
      last = { inputs, result: compute(...inputs) };
    }
    return last.result;
  };
}

function replay({ mocks }: Analysis, calls: readonly TriedCall[], last?: TriedCall) {
  const fork = mocks.fork();
  const fates = calls.map(({ tool, args }) => attempt(() => fork.call(tool, args)));
  const explanation = last && attempt(() => fork.explain(last.tool, last.args));
  fork.dispose();
  return { fates, explanation };
}

/** What the user is trying out beside the cases. */
export class Trial {
  isShown = true;
  mode: "call" | "transcript" = "call";
  transcript = "";
  onlyUnmatched = false;
  pagesShown = 1;
  /** The arguments typed so far, by tool. */
  readonly args = new Map<string, string>();
  /** Calls made before the one being tried. They advance sequences, counts and state. */
  earlier: readonly TriedCall[] = [];

  readonly #explain = remembering(
    (analysis: Analysis, earlier: readonly TriedCall[], tool: string, args: string) =>
      replay(analysis, earlier, { tool, args }).explanation,
  );

  /** The fate of each call, made in order. */
  readonly fates: (analysis: Analysis, calls: readonly TriedCall[]) => Verdict<Decision>[] = remembering(
    (analysis: Analysis, calls: readonly TriedCall[]) => replay(analysis, calls).fates,
  );

  load({ tool, args }: TriedCall, earlier: readonly TriedCall[] = []): void {
    this.args.set(tool, args.trim() === "" ? "{}" : args);
    [this.isShown, this.mode, this.earlier] = [true, "call", earlier];
  }

  /** Nothing while no call of this tool is being tried. */
  explain(analysis: Analysis, tool: string): Verdict<Explanation> | undefined {
    const args = this.args.get(tool) ?? "";
    if (!this.isShown || this.mode !== "call" || args.trim() === "") return undefined;
    return this.#explain(analysis, this.earlier, tool, args);
  }
}
