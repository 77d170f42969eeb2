// Repeats recorded calls, one at a time, and judges the answers.

import { ToolmockError } from "../../base/errors.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { scalars } from "../../engine/spans.js";
import { cleanResponse, exactResponse, type Place, placeOf } from "../../features/recording/clean.js";
import { withNamesOf } from "../../features/recording/options.js";
import { REDACTED, type RedactOptions, Redactor } from "../../redact/redactor.js";
import { type RecordedCase, type RecordedSet, type StoredResponse } from "./cases.js";
import { bodyOf, type Change, CHANGE_KINDS, compare } from "./compare.js";
import type { Access, Plan } from "./targets.js";

export type Verdict = "same" | Change["kind"] | "failed" | "skipped";

export interface Finding {
  recorded: RecordedCase;
  verdict: Verdict;
  changes: Change[];
  /** Why it failed, was skipped, or was not updated. */
  reason?: string;
  /** The real answer without its credentials, and the stored response that is nearest to it. */
  answer?: { response: MockResponse; removed: Place[]; nearest: StoredResponse };
  updated?: boolean;
}

/** After this many calls in a row with no answer, a service is taken to be down. */
const MAX_SILENCES = 3;

export async function checkAll(
  planned: [RecordedCase, Plan][],
  access: Access,
  options: RedactOptions,
): Promise<Finding[]> {
  const sets = new Set(planned.map(([{ set }]) => set));
  const redactors = new Map(Array.from(sets, (set) => [set, redactorFor(set, access, options)]));
  const redactorOf = ({ set }: RecordedCase) => redactors.get(set) as Redactor;
  const silences = new Map<string, number>();
  const outcomes: [RecordedCase, MockResponse | Omit<Finding, "recorded">][] = [];
  for (const [recorded, plan] of planned) {
    const outcome = await carryOut(plan, silences);
    // What one answer names as a credential is removed from all of them.
    if (!("verdict" in outcome)) cleanResponse(outcome, redactorOf(recorded), recorded.tool);
    outcomes.push([recorded, outcome]);
  }
  return outcomes.map(([recorded, outcome]) =>
    "verdict" in outcome ? { recorded, ...outcome } : judge(recorded, outcome, redactorOf(recorded)),
  );
}

/** A redactor that also uses the `redact` and `keep` names that the set was recorded with. */
function redactorFor(
  { span }: RecordedSet,
  { headers, credentials }: Access,
  options: RedactOptions,
): Redactor {
  const redactor = new Redactor({
    ...withNamesOf(span, options),
    secrets: [...(options.secrets ?? []), ...credentials.values()],
  });
  for (const [name, value] of Object.entries(headers)) {
    if (!/^(accept|content-type|user-agent)|version$/i.test(name))
      redactor.learn(value, redactor.isCredential(name) ? 4 : 16);
  }
  return redactor;
}

async function carryOut(
  plan: Plan,
  silences: Map<string, number>,
): Promise<MockResponse | Omit<Finding, "recorded">> {
  if ("skip" in plan) return { verdict: "skipped", changes: [], reason: plan.skip };
  if ("gone" in plan)
    return { verdict: "status", changes: [{ kind: "status", path: "", was: "listed", now: "not listed" }] };
  const silent = silences.get(plan.address) ?? 0;
  if (silent >= MAX_SILENCES) {
    return {
      verdict: "failed",
      changes: [],
      reason: `not tried, as ${MAX_SILENCES} calls in a row got no answer`,
    };
  }
  try {
    const answer = await plan.call();
    silences.delete(plan.address);
    return answer;
  } catch (error) {
    if (!(error instanceof ToolmockError) || error.code === "bad-value") throw error;
    if (error.code === "refused") return { verdict: "skipped", changes: [], reason: error.message };
    if (error.code === "timeout" || error.code === "unreachable") silences.set(plan.address, silent + 1);
    return { verdict: "failed", changes: [], reason: error.message };
  }
}

/**
 * Compares the real answer with the nearest of the case's responses, since any step of a sequence may be the current
 * one. Among equals the last is taken.
 */
function judge(recorded: RecordedCase, real: MockResponse, redactor: Redactor): Finding {
  const { response, removed } = cleanResponse(real, redactor, recorded.tool);
  const now = exactResponse(response);
  const gravity = ([first]: Change[]) => (first ? CHANGE_KINDS.length - CHANGE_KINDS.indexOf(first.kind) : 0);
  const { nearest, changes } = recorded.responses
    .map((stored) => ({ nearest: stored, changes: compare(stored.response, now, recorded.statesKind) }))
    .reduce((best, next) => (gravity(next.changes) <= gravity(best.changes) ? next : best));
  const verdict = changes[0]?.kind ?? "same";
  const exposed = verdict === "status" ? undefined : exposedPlace(nearest.response, now);
  if (exposed === undefined) return { recorded, verdict, changes, answer: { response, removed, nearest } };
  return {
    recorded,
    verdict,
    changes: changes.map((change) => (change.kind === "value" ? { ...change, now: "(not shown)" } : change)),
    reason: `${exposed || "the result"} had a credential removed that was not found this time: add --redact or --redact-env`,
  };
}

/** A place that was redacted when it was recorded, and would not be now. */
function exposedPlace(was: MockResponse, now: MockResponse): string | undefined {
  const places = (response: MockResponse) =>
    Array.from(scalars(bodyOf(response)))
      .filter(([{ kind, source }]) => kind === "string" && source !== '""')
      .map(([{ source }, steps]) => ({
        path: placeOf("result", steps).path,
        isRedacted: source.includes(REDACTED),
      }));
  const redacted = new Set(places(was).flatMap(({ path, isRedacted }) => (isRedacted ? path : [])));
  if (redacted.size === 0) return undefined;
  const after = places(now);
  for (const { path, isRedacted } of after) if (isRedacted) redacted.delete(path);
  return after.find(({ path }) => redacted.has(path))?.path;
}
