import type { FunctionTool, protocol } from "@openai/agents";
import { checkArguments } from "../../../schema/validate.js";
import type { Journal } from "../../../session/journal.js";
import type { Session } from "../../../session/session.js";
import { nameOf } from "./sdk-tool.js";

/** Calls that the observer has journalled, and that a mocked tool may be about to meet. The SDK copies them on the way. */
const foreseen = new WeakMap<Journal, Set<string>>();

/** For the observer: journals a call that the tool's schema is going to refuse. */
export function foreseeRefusal(session: Session, tool: FunctionTool, item: protocol.FunctionCallItem): void {
  reject(session, tool, item.arguments);
  const { journal } = session;
  foreseen.set(journal, (foreseen.get(journal) ?? new Set<string>()).add(`${item.callId} ${item.arguments}`));
}

/** For a mocked tool: journals a call that its schema refused, unless the observer has. */
export function noteRefusal(
  session: Session,
  tool: FunctionTool,
  input: string,
  callId: string | undefined,
): void {
  if (!foreseen.get(session.journal)?.delete(`${callId} ${input}`)) reject(session, tool, input);
}

/** The SDK withholds the parser's own error, so the JSON Schema has to say what is wrong. */
function reject(session: Session, tool: FunctionTool, input: string): void {
  const errors = checkArguments(tool.parameters, input)?.errors ?? [];
  session.reject(
    nameOf(tool),
    input,
    "function",
    ["The tool's schema refused the arguments.", ...errors].join("\n"),
  );
}
