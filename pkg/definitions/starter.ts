import type { MockCase, MockSet, MockTool, ToolDefinition } from "../generated/types.js";
import { pointerTo } from "../authoring/text.js";
import { argumentPaths } from "./argument-paths.js";
import { readToolDefinitions } from "./read.js";
import { responseTemplates } from "./templates.js";
import { misfits } from "./validator.js";

const TRIGGER = "fail";

/** A set in which each tool fails for the text "fail" and otherwise succeeds. `tools` is as in the option. */
export function starterSet(tools: unknown): MockSet {
  return {
    version: 1,
    name: "Starter",
    description: `Each tool fails when it is given "${TRIGGER}", and otherwise succeeds.`,
    tools: Object.fromEntries(readToolDefinitions(tools).map((tool) => [tool.name, starterTool(tool)])),
  };
}

function starterTool(definition: ToolDefinition): MockTool {
  const { kind, request } = definition;
  const templates = responseTemplates({ definition });
  const respond = templates.find(({ failure }) => failure)!.response;
  return {
    ...(kind !== "function" && { kind }),
    ...(request !== undefined && { request }),
    cases: [{ label: "Fails", ...trigger(definition), respond }],
    otherwise: templates[0]!.response,
  };
}

/** A condition on an argument that takes the trigger, where there is one. */
function trigger(definition: ToolDefinition): Pick<MockCase, "when" | "raw"> {
  const takesTrigger = (name: string) =>
    misfits(definition.inputSchema!, { [name]: TRIGGER })?.every(
      ({ pointer }) => pointer !== pointerTo(name),
    );
  const argument = argumentPaths(definition)
    .filter(({ path, type, enum: choices }) => type === "string" && !choices && !/[.[]|^\$/.test(path))
    .toSorted((a, b) => Number(b.required) - Number(a.required))
    .find(({ path }) => takesTrigger(path));
  if (!argument) return { raw: { matches: `"${TRIGGER}"` } };
  return { when: [{ arg: argument.path, op: "is", value: TRIGGER }] };
}
