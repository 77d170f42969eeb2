// The results of tau2-bench. Its calls are OpenAI's, but a tool message names its call by `id`.

import { member, type Span, stringAt } from "../../../engine/spans.js";
import { failed, isTrue, itemsAt, type Log, shown } from "../reader.js";

export function tau2(item: Span, log: Log): boolean {
  // The tasks beside the simulations hold what was expected, not what happened.
  if (member(item, "simulations") && member(item, "tasks")) return log.visit(member(item, "simulations"));
  // The simulated user has tools of its own, which are not the agent's.
  const requestor = stringAt(itemsAt(item, "tool_calls")[0] ?? item, "requestor");
  if (requestor === "user") return true;
  if (requestor === undefined || stringAt(item, "role") !== "tool") return false;
  const result = failed(shown(member(item, "content")), isTrue(item, "error"));
  return log.add({ id: stringAt(item, "id"), tool: undefined, result });
}
