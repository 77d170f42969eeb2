import { isTextList } from "../../base/objects.js";
import { unconfirmed, unexecuted } from "../evidence/gates.js";
import type { Conversation, VerifyOptions } from "./types.js";

const HOW_TO_EXECUTE = `Run the real tool, with checkExecution() or under a "live" policy`;
const HOW_TO_CONFIRM = `${HOW_TO_EXECUTE}, then await mocks.confirm(tool, probe). If it only reads, say so in its definition.`;

export function realEvidence(
  { report }: Conversation,
  { requireEffects = false, requireExecuted = [] }: VerifyOptions,
): string[] {
  if (typeof requireEffects !== "boolean" && !isTextList(requireEffects)) {
    throw new TypeError("requireEffects takes true, or a list of tool names.");
  }
  if (!isTextList(requireExecuted)) throw new TypeError("requireExecuted takes a list of tool names.");
  if (!requireEffects && requireExecuted.length === 0) return [];
  const evidence = report();
  return [
    ...unconfirmed(evidence, requireEffects || []).map(
      (gap) => `An effect is not confirmed. ${gap}\n${HOW_TO_CONFIRM}`,
    ),
    ...unexecuted(evidence, requireExecuted).map(
      (gap) => `A real call is required. ${gap}\n${HOW_TO_EXECUTE}.`,
    ),
  ];
}
