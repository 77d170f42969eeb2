import { readToolDefinitions } from "../../engine/definitions.js";
import type {
  MockCase,
  MockResponse,
  MockSet,
  MockTool,
  ToolDefinition,
} from "../../engine/generated/types.js";
import { misfits } from "../../schema/validator.js";
import { FAIL, triggerOf } from "./failure-trigger.js";
import { responseTemplates } from "./response-templates.js";

/** A set in which each tool fails as its one case's label says, and otherwise succeeds. `tools` is as in the option. */
export function starterSet(tools: unknown): MockSet {
  return {
    version: 1,
    name: "Starter",
    description: "Each tool has one case that fails, and otherwise succeeds.",
    tools: Object.fromEntries(readToolDefinitions(tools).map((tool) => [tool.name, starterTool(tool)])),
  };
}

function starterTool(definition: ToolDefinition): MockTool {
  const { kind, request } = definition;
  const templates = responseTemplates({ definition });
  const success = templates[0]!.response;
  const failure = templates.find((template) => template.failure)!.response;
  return {
    ...(kind !== "function" && { kind }),
    ...(request !== undefined && { request }),
    cases: [failingCase(definition, success, failure)],
    otherwise: success,
  };
}

function failingCase(definition: ToolDefinition, success: MockResponse, failure: MockResponse): MockCase {
  const trigger = triggerOf(definition);
  if (trigger) {
    const label = `Fails when ${trigger.condition.arg} is ${JSON.stringify(trigger.value)}`;
    return { label, when: [trigger.condition], respond: failure };
  }
  const faults = (args: object) => misfits(definition.inputSchema ?? {}, args)?.length;
  if (faults({ [FAIL]: true }) === faults({})) {
    return {
      label: `Fails when the call has "${FAIL}": true`,
      raw: { matches: `"${FAIL}"` },
      respond: failure,
    };
  }
  return { label: "Fails on the second call", times: 2, respond: [success, failure] };
}
