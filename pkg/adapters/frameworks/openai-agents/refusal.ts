import type { FunctionTool, ModelRequest, protocol } from "@openai/agents";
import { checkArguments } from "../../../schema/validate.js";
import type { Journal } from "../../../session/journal.js";
import type { Session } from "../../../session/session.js";
import { journalRefusal } from "../refusals.js";

/** Keys of the refusals that the observer has journalled, so that a mocked tool does not journal them again. */
const foreseen = new WeakMap<Journal, Set<string>>();

/** For the observer: journals a call that the SDK is going to refuse. */
export function foreseeRefusal(
  session: Session,
  tool: string,
  request: ModelRequest,
  { callId, arguments: args }: protocol.FunctionCallItem,
  reason: string,
): void {
  const id = `${tool} ${callId} ${args}`;
  if (!journalRefusal(session, { tool, args, reason, turn: request, id })) return;
  const { journal } = session;
  foreseen.set(journal, (foreseen.get(journal) ?? new Set<string>()).add(id));
}

/** For a mocked tool: journals a call that its schema refused, unless the observer has. */
export function noteRefusal(
  session: Session,
  tool: string,
  args: string,
  callId: string | undefined,
  reason: string,
): void {
  if (!foreseen.get(session.journal)?.delete(`${tool} ${callId} ${args}`))
    session.reject(tool, args, "function", reason);
}

/** The SDK withholds the parser's own error, so the JSON Schema has to say what is wrong. */
export function schemaRefusal(tool: FunctionTool, input: string): string {
  const errors = checkArguments(tool.parameters, input)?.errors ?? [];
  return ["The tool's schema refused the arguments.", ...errors].join("\n");
}
