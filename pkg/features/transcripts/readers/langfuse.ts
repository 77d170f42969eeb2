// Langfuse's observations, as its API and its exports give them.

import { member, type Span, stringAt, stringOf } from "../../../engine/spans.js";
import { call, failed, field, type Log, type Result, typed } from "../reader.js";
import { tracedResult, tracedTool, unquoted } from "./traced.js";

export function langfuse(item: Span, log: Log): boolean {
  const session = stringOf(field(item, "sessionId", "session_id"));
  const start = stringOf(field(item, "startTime", "start_time"));
  const trace = stringOf(field(item, "traceId", "trace_id"));
  // A trace's own input and output repeat those of its observations.
  const observations = field(item, "observations");
  const own = field(item, "trace") ?? item;
  if (observations?.children.some((one) => field(one, "startTime", "start_time") && member(one, "type"))) {
    log.trace({ trace: stringAt(own, "id"), session: stringAt(own, "sessionId"), time: 0 });
    return log.visit(observations);
  }
  const type = stringAt(item, "type");
  if (start === undefined || trace === undefined || !type || type !== type.toUpperCase()) return false;

  const step = { trace, session, time: Date.parse(start) };
  const [input, output] = [field(item, "input"), field(item, "output")];
  const metadata = unquoted(field(item, "metadata"));
  const attributes = unquoted(field(metadata, "attributes"));
  const sdkName = stringAt(attributes, "ai.toolCall.name");
  if (type === "GENERATION")
    return log.add() && log.trace({ ...step, input: unquoted(input), output: unquoted(output) });
  if (type !== "TOOL" && !sdkName) return log.trace(step);

  const tool = tracedTool(
    sdkName ?? stringOf(field(attributes, "gen_ai.tool.name", "tool.name")) ?? stringAt(item, "name"),
  );
  if (tool === undefined) return true;
  const args = argumentsOf(unquoted(input), unquoted(field(metadata, "inputs")));
  if (args === "unknown" || (!input && !output))
    return log.unread(`an observation of ${JSON.stringify(tool)} without named arguments`);
  const returned = output && tracedResult(tool, output);
  const id = returned?.id ?? stringOf(field(attributes, "ai.toolCall.id", "gen_ai.tool.call.id"));
  const result = stringAt(item, "level") === "ERROR" ? failureOf(item, returned?.result) : returned?.result;
  return log.trace({ ...step, event: { ...call(id, tool, args), result } });
}

/** Python's `@observe` logs `args` and `kwargs`. LangChain's handler logs a Python literal, and JSON in `inputs`. */
function argumentsOf(input: Span | undefined, inputs: Span | undefined): Span | "unknown" | undefined {
  if (input?.kind !== "object") return inputs?.kind === "object" ? inputs : input;
  const [positional, named] = [member(input, "args"), member(input, "kwargs")];
  if (input.children.length !== 2 || positional?.kind !== "array" || named?.kind !== "object") return input;
  return positional.children.length === 0 ? named : "unknown";
}

function failureOf(observation: Span, returned: Result | undefined): Result {
  return failed(returned ?? typed(field(observation, "statusMessage", "status_message")));
}
