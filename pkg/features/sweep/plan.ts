// Which call gets which fault.

import { ToolmockError, unusable } from "../../base/errors.js";
import { isObject, isTextList } from "../../base/objects.js";
import type { MockResponse, Reply } from "../../engine/generated/types.js";
import { nearestName } from "../../engine/rules.js";
import type { Call } from "../../session/call.js";
import type { Attachment, JournalListener } from "../../session/journal.js";
import type { Session } from "../../session/session.js";
import { checkTrialOptions } from "../trials/options.js";
import type { SweepFault, SweepOptions } from "./types.js";

export interface PlannedRun {
  tool: string;
  nth: number;
  fault: string;
  response: MockResponse;
}

/** Makes a fault's response. `clean` is what the call got in the run with no fault. */
type Fault = (clean: Reply | undefined, isHttp: boolean) => MockResponse;

/** So much of the usual body is corrupted for a `malformed` fault. */
const SPOILED_CHARACTERS = /^.{0,2000}/su;

const FAULTS: Record<SweepFault, Fault> = {
  error: (_clean, isHttp) =>
    isHttp ? { status: 503 } : { isError: true, text: "The service is unavailable." },
  timeout: () => ({ fault: "timeout" }),
  reset: () => ({ fault: "reset" }),
  malformed: (clean, isHttp) => ({
    fault: "malformed",
    text: SPOILED_CHARACTERS.exec(clean?.body ?? "")?.[0],
    template: false,
    ...(isHttp && clean?.format === "json" && { headers: { "content-type": "application/json" } }),
  }),
  lostReply: () => ({ fault: "reset", applied: true }),
};

export function checkSweepOptions(options: SweepOptions): void {
  checkTrialOptions("sweepFaults", options, ["faults", "tools", "ignore"]);
  const { faults = [], tools = [], ignore = [] } = options;
  const fits = Array.isArray(faults)
    ? faults.every((name) => Object.hasOwn(FAULTS, name))
    : isObject(faults) && Object.values(faults).every(isObject);
  if (!fits)
    throw new TypeError(
      `faults takes a list of any of ${Object.keys(FAULTS).join(", ")}, or responses by name.`,
    );
  if (!isTextList(tools)) throw new TypeError("tools takes a list of tool names.");
  if (!isTextList(ignore))
    throw new TypeError('ignore takes a list of names, such as "text" or "messages.text".');
}

const MAX_CALLS = 100_000;

/** The calls of one run, on any of its forks and across resets, in the order in which the engine counts them. */
export class CallLog implements Attachment {
  static #count = 0;
  /** A sweep inside a sweep needs a listener of its own. */
  readonly name: string = `sweep's calls ${CallLog.#count++}`;
  readonly calls: Call[] = [];
  hasFault = false;

  create(): JournalListener {
    return { added: (call) => this.#add(call) };
  }

  #add(call: Call): void {
    if (call.decision.injected) this.hasFault = true;
    // The engine never counted a call that was refused before it was decided.
    const wasDecided = call.rejected === undefined && call.args !== undefined;
    if (wasDecided && this.calls.length <= MAX_CALLS) this.calls.push(call);
  }
}

/** A run for each fault of each call that the clean run made. */
export function planRuns(
  { calls }: CallLog,
  sessions: readonly Session[],
  options: SweepOptions,
): PlannedRun[] {
  if (calls.length > MAX_CALLS) throw new ToolmockError("limit", "The test makes too many calls to sweep.");
  const called = new Set(calls.map(({ tool }) => tool));
  const { tools = [...called] } = options;
  for (const tool of tools) if (!called.has(tool)) throw neverCalled(tool, called);

  const counts = new Map<string, number>();
  return calls.flatMap(({ tool, decision }) => {
    const nth = (counts.get(tool) ?? 0) + 1;
    counts.set(tool, nth);
    if (!tools.includes(tool) || !decision.response) return [];
    const isHttp = sessions.some(({ engine }) => engine.tool(tool)?.kind === "http");
    return faultsOf(options)
      .map(([fault, make]) => ({ tool, nth, fault, response: make(decision.response, isHttp) }))
      .filter(({ response }) => !response.applied || decision.changes);
  });
}

function faultsOf({ faults = Object.keys(FAULTS) as SweepFault[] }: SweepOptions): [string, Fault][] {
  if (Array.isArray(faults)) return [...new Set<SweepFault>(faults)].map((name) => [name, FAULTS[name]]);
  return Object.entries(faults).map(([name, response]) => [name, () => response]);
}

function neverCalled(tool: string, called: Set<string>): ToolmockError {
  const near = nearestName(tool, called);
  const guess = near === undefined ? "" : ` Did you mean ${JSON.stringify(near)}?`;
  return unusable(`The sweep's "tools" has ${JSON.stringify(tool)}, which the test never called.${guess}`);
}
