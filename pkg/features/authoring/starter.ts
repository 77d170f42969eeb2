import { type FullDefinition, readFullDefinitions } from "../../engine/definitions.js";
import type {
  MockCase,
  MockResponse,
  MockSet,
  MockTool,
  ToolDefinition,
} from "../../engine/generated/types.js";
import { limits } from "../../engine/rules.js";
import { misfits } from "../../schema/validator.js";
import { failureBodies } from "./defined-body.js";
import { FAIL, triggerOf } from "./failure-trigger.js";
import { responseTemplates } from "./response-templates.js";

/** A set in which each tool fails as its one case's label says, and otherwise succeeds. `tools` is as in the option. */
export function starterSet(tools: unknown): MockSet {
  const failureOf = failureBodies();
  const starters = readFullDefinitions(tools).map(
    (tool) => [tool.name, starterTool(tool, failureOf(tool))] as const,
  );
  return {
    version: 1,
    name: "Starter",
    description: "Each tool has one case that fails, and otherwise succeeds.",
    ...limitsFor(starters.map(([, tool]) => tool)),
    tools: Object.fromEntries(starters),
  };
}

/** A document's example may be larger than a set allows by default. */
function limitsFor(tools: readonly MockTool[]): Pick<MockSet, "limits"> {
  const bodyBytes = tools.reduce(
    (most, tool) => Math.max(most, new TextEncoder().encode(JSON.stringify(tool)).length),
    0,
  );
  const { defaults, payloadBytes } = limits();
  return bodyBytes > defaults.bodyBytes ? { limits: { bodyBytes: Math.min(bodyBytes, payloadBytes) } } : {};
}

function starterTool(definition: FullDefinition, ownFailure: MockResponse | undefined): MockTool {
  const { kind, request } = definition;
  const templates = responseTemplates({ definition });
  const success = templates[0]!.response;
  const failure = ownFailure ?? templates.find((template) => template.failure)!.response;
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
