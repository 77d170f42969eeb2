import type { Mocks } from "../../../api/types.js";
import { checkFunctionOptions } from "../../../features/functions/answer.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { noteBinding } from "../../../session/bindings.js";
import { sessionOf } from "../../../session/session.js";
import { installGuards } from "./guard.js";
import { isMastraTool, mockMastraTool } from "./mock-tool.js";

/**
 * Copies of a Mastra agent's tools whose `execute` is answered by the mocks, under each tool's key.
 * A tool without `execute` is returned as it is.
 */
export function mockTools<Tools extends Record<string, object>>(
  mocks: Mocks,
  tools: Tools,
  options: FunctionOptions = {},
): Tools {
  const session = sessionOf(mocks);
  checkFunctionOptions("mockTools", options);
  if (typeof tools !== "object" || tools === null || Array.isArray(tools) || isMastraTool(tools)) {
    throw new TypeError(
      "mockTools from toolmock/mastra takes an object of tools by name, such as { weather }.",
    );
  }
  noteBinding(session, "mockTools");
  installGuards();
  const mocked = Object.entries(tools).map(([name, tool]) => [
    name,
    mockMastraTool(session, name, tool, options),
  ]);
  return Object.fromEntries(mocked) as Tools;
}
