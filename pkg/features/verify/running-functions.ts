import { answererOf, isAwaitingFunction } from "../../session/call.js";
import type { Verification } from "./types.js";

/** A response function that is still running may throw or write after every assertion has passed. */
export const runningFunctions: Verification = {
  options: [],
  problems: ({ journal, clean }) => [
    ...new Set(
      [...journal.droppedWhileRunning, ...journal.calls]
        .filter(isAwaitingFunction)
        .map(
          (call) =>
            `The function that answers ${JSON.stringify(clean(call).tool)}, in ${answererOf(call.decision)}, has not returned.\n` +
            'Await the agent before verify(). For a tool that never answers, respond with { fault: "timeout" }.',
        ),
    ),
  ],
};
