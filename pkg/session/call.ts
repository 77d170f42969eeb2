import type { Decision, MockResponse } from "../engine/generated/types.js";
import type { SchemaCheck } from "../schema/validate.js";

/** How the call reached the mocks. */
export type Via = "direct" | "function" | "http" | "mcp";

/** What the real tool did with a call that a "live" policy let through. */
export interface LiveResult {
  /** False when it threw, could not be reached, or answered with an error. */
  ok: boolean;
  durationMs: number;
  /** The real tool's answer, in the form of a set's response. Absent when it gave none. */
  response?: MockResponse;
  /** The message of what it threw, or of the failure that a function returned. */
  error?: string;
  /** A mock answered a call that the real function made, so its success does not show that anything really ran. */
  mockedInside?: true;
}

/** Whether a set, a stub or a policy has a response for the call. */
export function isMocked({ outcome }: Decision): boolean {
  return outcome !== "live" && outcome !== "blocked";
}

/** A caller that gave up has met a timeout, so its call awaits nothing, whatever the function goes on to do. */
export function isAwaitingFunction({ decision, explanation, delivery }: Call): boolean {
  return (
    decision.computed === true && !decision.response && explanation === undefined && delivery !== "abandoned"
  );
}

/** The stub, the case or the `otherwise` that answered, in words. */
export function answererOf({ stub, set, case: index }: Decision): string {
  if (stub !== undefined) return `the stub at ${stub}`;
  return `${index === undefined ? '"otherwise"' : `case ${index}`} of set ${JSON.stringify(set)}`;
}

/** Blocks a call that would have gone live, since a fault sweep would repeat it in every run. */
export function blockedBySweep(call: Call, remedy = ""): Call {
  const explanation =
    `${JSON.stringify(call.tool)} is blocked: nothing goes live in a fault sweep. ${remedy}`.trim();
  return { ...call, decision: Object.freeze({ tool: call.tool, outcome: "blocked" }), explanation };
}

/** One entry of the journal. Later releases may add fields. */
export interface Call {
  readonly tool: string;
  /** A frozen copy of the arguments, parsed. Text that is not JSON stays text. */
  readonly args: unknown;
  /** The JSON text that was matched. */
  readonly rawArgs: string;
  readonly via: Via;
  readonly decision: Decision;
  /** Present when the `tools` option gives the tool an input schema. */
  readonly schema?: SchemaCheck;
  /** Present when a request breaks its OpenAPI operation in a way that its arguments do not show, such as by its content type. */
  readonly requestErrors?: readonly string[];
  /** Present when the JSON that a stub or a function gave breaks the tool's output schema. */
  readonly outputErrors?: readonly string[];
  /** For a call that was blocked, malformed or could not be served: why, without credentials. */
  readonly explanation?: string;
  /** Why a framework or server refused the call before it reached any tool. Its outcome is "blocked". */
  readonly rejected?: string;
  /** For an HTTP request. Its headers are left out, as they may hold credentials. */
  readonly request?: { readonly method: string; readonly url: string };
  /** For a response that takes time: whether it is still on its way, reached the caller, or the caller gave up. */
  readonly delivery?: "pending" | "delivered" | "abandoned";
  /** Set once the real tool has answered or failed. */
  readonly live?: LiveResult;
}
