// SWE-agent's trajectory files. Each step repeats the messages so far, so only `history` is walked.

import { member, type Span, stringAt } from "../../../engine/spans.js";
import { isTrue, itemsAt, type Log, shown } from "../reader.js";
import { chatCall } from "./openai-chat.js";

export function sweAgent(item: Span, log: Log): boolean {
  const steps = itemsAt(item, "trajectory").filter((step) => stringAt(step, "action") !== undefined);
  if (!steps.some((step) => member(step, "observation")) || !member(item, "history")) return false;
  log.nextRun();
  const history = itemsAt(item, "history").filter((message) => !isTrue(message, "is_demo"));
  const usesFunctions = history.some((message) => itemsAt(message, "tool_calls").length > 0);
  if (!usesFunctions) {
    // Without function calling, the model writes a command for the shell.
    for (const step of steps) {
      const command = stringAt(step, "action")?.trim();
      const result = shown(member(step, "observation"));
      if (command) log.add({ id: undefined, tool: "bash", args: JSON.stringify({ command }), result });
    }
    return log.add();
  }
  let next = 0;
  for (const [index, message] of history.entries()) {
    const [asked] = itemsAt(message, "tool_calls");
    if (!asked) continue;
    // The step has what the command printed. The next message has that inside a template.
    const action = stringAt(message, "action");
    const own = steps.findIndex((step, at) => at >= next && stringAt(step, "action") === action);
    next = Math.max(next, own + 1);
    const reply = stringAt(history[index + 1], "role") === "tool" ? history[index + 1] : undefined;
    const output = member(steps[own], "observation") ?? member(reply, "content");
    log.add({ ...chatCall(asked), result: output && shown(output) });
  }
  return true;
}
