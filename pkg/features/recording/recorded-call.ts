import type { Engine } from "../../engine/engine.js";
import type { CleanCall, MockResponse, TextRequest } from "../../engine/generated/types.js";
import { limits, mayWrite } from "../../engine/rules.js";

/** What a set has to state about a tool, and whether the tool is known only to read. */
export type ToolFacts = Pick<CleanCall, "kind" | "route" | "readOnly">;

/** A call and its real result, credentials included. */
export interface RecordedCall
  extends ToolFacts, Pick<CleanCall, "tool" | "args" | "server" | "replayed" | "at" | "from"> {
  /** Absent when there is none that a set could replay. The call may have changed something all the same. */
  result: MockResponse | undefined;
  /** For an HTTP call: what its arguments were made from. */
  request?: TextRequest | undefined;
  /** The calls of one run share this number, counted from 0. */
  run: number;
}

/** The call without whatever is too large for a set, which would take long to search for credentials. */
export function storable(call: RecordedCall, warn: (message: string) => void): RecordedCall {
  const { payloadBytes } = limits();
  const hasLargeArguments = call.args.length > payloadBytes;
  if (!hasLargeArguments && (call.result?.text?.length ?? 0) <= payloadBytes) return call;
  const limit = `${payloadBytes / 2 ** 20} MiB`;
  warn(`left out 1 call of ${JSON.stringify(call.tool)}: its arguments or result are larger than ${limit}`);
  return { ...call, result: undefined, ...(hasLargeArguments && { args: "{}", request: undefined }) };
}

/** Enough for the set to answer by itself, and nothing that could conflict with the sets it was recorded beside. */
export function factsOf(
  engine: Engine,
  tool: string,
  request: TextRequest | undefined,
  isMcp = false,
): ToolFacts {
  const known = engine.tool(tool);
  // A request that fits no route is named by its method and address, which is a route.
  if (!known && request) return { route: tool, readOnly: !mayWrite({ method: request.method }) };
  const kind = known?.kind ?? (isMcp ? "mcp" : "function");
  const readOnly = known?.mayWrite === false;
  return kind === "function" ? { readOnly } : { kind, route: known?.request, readOnly };
}
