import type { Decision } from "toolmock";
import { caseTitle } from "../cases/summary.js";
import type { Tone } from "../controls/notes.js";

/** What became of a call, in a few words. */
export function fateOf(decision: Decision): { tone: Tone; words: string } {
  if (decision.outcome === "case") {
    return { tone: "good", words: `Case ${(decision.case ?? 0) + 1} answers: ${caseTitle(decision.label)}` };
  }
  if (decision.outcome === "otherwise") return { tone: "plain", words: "No case fits, so Otherwise answers" };
  return { tone: "warn", words: "This set has no answer" };
}
