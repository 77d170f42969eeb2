import { StructuredTool } from "@langchain/core/tools";
import type { Session } from "../../../session/session.js";
import { journalRefusal } from "../refusals.js";

export const SCHEMA_REFUSAL = /Received tool input did not match expected schema/;

/** Journals a refusal once. The run's `metadata` names the graph task, which all retries of a call share. */
export function refuse(
  session: Session,
  { name, args, id }: { name: string; args: unknown; id?: string | undefined },
  metadata: Record<string, unknown> | undefined,
  message: string,
): void {
  const turn = metadata?.["langgraph_checkpoint_ns"] ?? (id === undefined ? {} : args);
  journalRefusal(session, {
    tool: name,
    args,
    reason: message.replaceAll(/\n\s+at .*/g, ""),
    turn,
    id: id ?? args,
  });
}

/** Why LangChain's own parsing refuses the arguments, if it does. No code or callback of the tool runs. */
export async function schemaRefusal(tool: object, args: unknown): Promise<string | undefined> {
  if (!("_call" in tool && "schema" in tool)) return undefined;
  const parser = { schema: tool.schema, _call: () => "" };
  try {
    await StructuredTool.prototype.call.call(parser as never, args as never, {});
    return undefined;
  } catch (error) {
    const { message } = error as Error;
    return SCHEMA_REFUSAL.test(message) ? message : undefined;
  }
}
