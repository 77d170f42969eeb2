// OpenTelemetry spans, with the attribute names of its GenAI conventions, OpenInference, the AI SDK, ADK or Strands.

import { member, type Span, stringAt, stringOf } from "../../../engine/spans.js";
import { call, failed, field, itemsAt, type Log, type Result, shown, type Step, typed } from "../reader.js";
import { resultOfBlocks } from "./bedrock.js";
import { type Attributes, attributesOf, flattenedMessages } from "./span-attributes.js";
import { tracedResult, tracedTool, unquoted } from "./traced.js";

const NAME = ["gen_ai.tool.name", "tool.name", "ai.toolCall.name"];
const ID = ["gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"];
const ARGUMENTS = [
  "gen_ai.tool.call.arguments",
  "ai.toolCall.args",
  "gcp.vertex.agent.tool_call_args",
  "input.value",
];
const RESULT = [
  "gen_ai.tool.call.result",
  "ai.toolCall.result",
  "gcp.vertex.agent.tool_response",
  "output.value",
];
const PROVIDER = ["gen_ai.provider.name", "gen_ai.system"];
const MODEL_OPERATIONS = /^(chat|generate_content|text_completion|LLM)$/;

export function openTelemetry(item: Span, log: Log): boolean {
  const context = field(item, "context", "spanContext", "_spanContext") ?? item;
  const trace = stringOf(field(context, "traceId", "trace_id", "context.trace_id"));
  const isSpan =
    field(context, "spanId", "span_id", "context.span_id", "id") &&
    item.children.some(({ name }) => name?.startsWith("attributes"));
  if (trace === undefined || !isSpan) return messagePart(item, log);

  const attributes = attributesOf(item);
  const text = (...names: string[]) => stringOf(first(attributes, names));
  const step = { trace, session: text("gen_ai.conversation.id", "session.id"), time: startOf(item) };
  const kinds = [text("gen_ai.operation.name"), text("openinference.span.kind"), text("ai.operationId")];
  if (kinds.some((kind) => /^(execute_tool|TOOL|ai\.toolCall)$/.test(kind ?? "")))
    return toolSpan(item, attributes, step, log);
  if (!kinds.some((kind) => MODEL_OPERATIONS.test(kind ?? ""))) return log.trace(step);

  const [input, output] = ["input", "output"].map(
    (side) => unquoted(attributes.get(`gen_ai.${side}.messages`)) ?? flattenedMessages(attributes, side),
  );
  // If a span has no messages, only its finish reason can show that the model called no tool.
  const stops = attributes.get("gen_ai.response.finish_reasons")?.source;
  if (output || stops) log.add();
  return log.trace({ ...step, input, output, hidesCalls: !output && /tool|function/i.test(stops ?? "") });
}

function toolSpan(span: Span, attributes: Attributes, step: Step, log: Log): true {
  const tool = tracedTool(stringOf(first(attributes, NAME)) ?? stringAt(span, "name"));
  if (tool === undefined) return true;
  // Strands logs a result as Bedrock's blocks, and by default puts it and the arguments in events.
  const isStrands = stringOf(first(attributes, PROVIDER)) === "strands-agents";
  const inEvent = (name: string) => (isStrands ? lastInEvents(span, name) : undefined);
  const args = first(attributes, ARGUMENTS) ?? inEvent("content");
  const output = first(attributes, RESULT) ?? inEvent("message");
  // With content capture off, ADK writes both as "{}".
  const isBlank =
    attributes.has("gcp.vertex.agent.tool_response") && stringOf(args) === "{}" && stringOf(output) === "{}";
  if ((!args && !output) || isBlank)
    return log.unread(`a span of ${JSON.stringify(tool)} without its arguments (turn on content capture)`);
  const blocks = isStrands ? unquoted(output) : undefined;
  const returned =
    blocks?.kind === "array"
      ? { result: resultOfBlocks(blocks.children) }
      : output && tracedResult(tool, output);
  const id = returned?.id ?? stringOf(first(attributes, ID));
  const result = failureOf(span, attributes, returned?.result) ?? returned?.result;
  return log.trace({ ...step, event: { ...call(id, tool, args), result } });
}

function failureOf(span: Span, attributes: Attributes, returned: Result | undefined): Result | undefined {
  const status = field(span, "status");
  const code = field(status, "code", "status_code") ?? field(span, "status_code");
  const type = attributes.get("error.type");
  if (!type && !/^2$|ERROR/.test(code?.source ?? "")) return undefined;
  const said =
    lastInEvents(span, "exception.message") ??
    field(status, "message", "description") ??
    field(span, "status_message");
  return failed(returned ?? typed(said ?? type));
}

/** A part of a message in the GenAI conventions. LangChain's standard blocks are nearly the same. */
function messagePart(part: Span, log: Log): boolean {
  const type = stringAt(part, "type");
  const [id, tool] = [stringAt(part, "id"), stringAt(part, "name")];
  if (type === "tool_call" && tool) return log.add(call(id, tool, field(part, "arguments", "args")));
  if (type !== "tool_call_response") return false;
  const response = member(part, "response") ?? member(part, "result");
  return log.add({ id, tool, result: response?.kind === "string" ? shown(response) : typed(response) });
}

function lastInEvents(span: Span, attribute: string): Span | undefined {
  return itemsAt(span, "events")
    .map((event) => attributesOf(event).get(attribute))
    .findLast(Boolean);
}

function first(attributes: Attributes, names: string[]): Span | undefined {
  return names.map((name) => attributes.get(name)).find(Boolean);
}

/** OTLP counts nanoseconds, Python's exporters write a date, and JavaScript's a number or a pair of them. */
function startOf(span: Span): number {
  const start = field(
    span,
    "startTimeUnixNano",
    "start_time_unix_nano",
    "start_time",
    "startTime",
    "timestamp",
  );
  const [seconds, nanoseconds] = start?.children ?? [];
  if (seconds) return Number(seconds.source) + Number(nanoseconds?.source) / 1e9;
  const written = stringOf(start) ?? start?.source ?? "";
  return Number(written) || Date.parse(written);
}
