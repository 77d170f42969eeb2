import type {
  CaseOptions,
  CleanCall,
  Footprint,
  LearnedSet,
  MockResponse,
  RecordedSet,
} from "./generated/types.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

/** The text of `set` with cases for the runs added. The cases whose ids are in `replaces` are taken out first. */
export function addRuns(
  set: string,
  runs: readonly CleanCall[][],
  options: CaseOptions,
  replaces: readonly string[],
): RecordedSet {
  return callEngine(() => wasm().add_runs(set, runs, options, [...replaces]));
}

/** A set learned from the runs. `set` has no tools yet, and gives the new one its name. */
export function learnSet(set: string, runs: readonly CleanCall[][], options: CaseOptions): LearnedSet {
  return callEngine(() => wasm().learn_set(set, runs, options));
}

/** What a set's `limits.bodyBytes` must be to hold the response. */
export function bodyBytesOf(response: MockResponse): number {
  return wasm().body_bytes(JSON.stringify(response));
}

/** What the call depends on and what it changes. A call depends on a write when the two have a name in common. */
export function callFootprint(call: CleanCall, ignore: readonly string[]): Footprint {
  return callEngine(() => wasm().call_footprint(call, [...ignore]));
}
