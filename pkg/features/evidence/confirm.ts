import { ToolmockError } from "../../base/errors.js";
import type { Journal } from "../../session/journal.js";
import { tallyOf, type ToolTally } from "./tally.js";
import type { EffectProbe } from "./types.js";

/** Asks the probe, if a real call of the tool has succeeded, and notes its answer. */
export async function confirm(journal: Journal, tool: string, probe: EffectProbe): Promise<boolean> {
  if (typeof probe !== "function") {
    throw new TypeError(
      "confirm() takes a tool's name, then a function that says whether the effect is there.",
    );
  }
  const tally = tallyOf(journal).of(tool);
  const { executed } = tally.outcomes;
  if (executed === 0) {
    tally.probes.ignored++;
    return false;
  }
  try {
    const found = await ask(journal, tool, probe);
    note(tally, found, executed);
    return found;
  } catch (error) {
    // Any other error from the probe counts as a failed assertion.
    if (error instanceof ToolmockError && error.code === "bad-probe") tally.probes.ignored++;
    else note(tally, false, executed);
    throw error;
  }
}

/** The probe's answer. Throws if the answer is no boolean, or may have come from a mock. */
export async function ask(journal: Journal, tool: string, probe: EffectProbe): Promise<boolean> {
  const refuse = (why: string) =>
    new ToolmockError("bad-probe", `The probe of ${JSON.stringify(tool)} ${why}`);
  const mockedBefore = mockedCalls(journal);
  const found: unknown = await probe();
  // A lookup that finds nothing may give undefined, an empty list or a 404, so only a boolean is an answer.
  if (typeof found !== "boolean") {
    throw refuse(`must return true or false, not ${found === null ? "null" : typeof found}.`);
  }
  if (mockedCalls(journal) > mockedBefore) {
    throw refuse(
      "may have been answered by a mock, as one answered a call meanwhile. Give it a client that is not mocked.",
    );
  }
  return found;
}

function mockedCalls(journal: Journal): number {
  return Array.from(tallyOf(journal).tools.values()).reduce((sum, { outcomes }) => sum + outcomes.mocked, 0);
}

/**
 * An effect may take a moment to appear, so a probe that finds it cancels the probes that missed since the last real call.
 * It does so only once every real call is confirmed, since until then those probes may have looked for another call's effect.
 */
function note(tally: ToolTally, found: boolean, executed: number): void {
  const { probes } = tally;
  const missed = tally.missedProbes?.executed === executed ? tally.missedProbes.count : 0;
  if (!found) {
    probes.refuted++;
    tally.missedProbes = { count: missed + 1, executed };
    return;
  }
  // Asking again about one call must not vouch for a later one, or for one in another report.
  if (probes.confirmed < executed) probes.confirmed++;
  if (probes.confirmed < executed) return;
  probes.refuted -= missed;
  tally.missedProbes = undefined;
}
