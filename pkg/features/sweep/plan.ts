// Which call gets which fault.

import { ToolmockError, unusable } from "../../base/errors.js";
import { isObject } from "../../base/objects.js";
import { checkOptions } from "../../base/options.js";
import type { Reply } from "../../engine/generated/types.js";
import type { MockResponseInput } from "../../engine/inputs.js";
import { nearestName } from "../../engine/rules.js";
import type { Session } from "../../session/session.js";
import { checkVerifyOptions } from "../verify/verify.js";
import type { SweepFault, SweepOptions } from "./types.js";

export interface PlannedRun {
  tool: string;
  nth: number;
  fault: string;
  response: MockResponseInput;
}

/** From what a call got in the clean run, the response that stands in for it. */
type Fault = (clean: Reply | undefined, isHttp: boolean) => MockResponseInput;

/** Enough of a real body for its corrupt half to look like one. */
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
  checkOptions("sweepFaults", options, ["faults", "tools", "concurrency", "onProgress", "verify", "throw"]);
  const { faults = [], tools = [], concurrency = 1, onProgress = () => {}, verify = {} } = options;
  const fits = Array.isArray(faults)
    ? faults.every((name) => Object.hasOwn(FAULTS, name))
    : isObject(faults) && Object.values(faults).every(isObject);
  if (!fits)
    throw new TypeError(
      `faults takes a list of any of ${Object.keys(FAULTS).join(", ")}, or responses by name.`,
    );
  if (!Array.isArray(tools) || tools.some((tool) => typeof tool !== "string"))
    throw new TypeError("tools takes a list of tool names.");
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new TypeError("concurrency must be a whole number, from 1.");
  if (typeof onProgress !== "function") throw new TypeError("onProgress must be a function.");
  checkVerifyOptions(verify);
}

/** A run for each fault of each call that the clean run made. */
export function planRuns({ journal, engine }: Session, options: SweepOptions): PlannedRun[] {
  if (journal.dropped > 0) throw new ToolmockError("limit", "The test makes too many calls to sweep.");
  // A call that was refused before the engine decided it has no number there.
  const calls = journal.calls.filter(({ rejected, args }) => rejected === undefined && args !== undefined);
  const called = new Set(calls.map(({ tool }) => tool));
  const { tools = [...called] } = options;
  for (const tool of tools) if (!called.has(tool)) throw neverCalled(tool, called);

  const counts = new Map<string, number>();
  return calls.flatMap(({ tool, decision }) => {
    const nth = (counts.get(tool) ?? 0) + 1;
    counts.set(tool, nth);
    if (!tools.includes(tool) || !decision.response) return [];
    const isHttp = engine.tool(tool)?.kind === "http";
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
