import type { MockCase, MockSet, MockTool, ToolDefinition } from "../generated/types.js";
import { pointerTo } from "../authoring/text.js";
import { argumentPaths } from "./argument-paths.js";
import { readToolDefinitions } from "./read.js";
import { responseTemplates } from "./templates.js";
import { misfits } from "./validator.js";

const TEXT_TRIGGER = "fail";
const NUMBER_TRIGGER = 999;

/** A set in which each tool fails for one made-up value and otherwise succeeds. `tools` is as in the option. */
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
  const respond = templates.find(({ failure }) => failure)!.response;
  return {
    ...(kind !== "function" && { kind }),
    ...(request !== undefined && { request }),
    cases: [{ label: "Fails", ...trigger(definition), respond }],
    otherwise: templates[0]!.response,
  };
}

/** A condition on a top-level argument that takes a trigger, where there is one. */
function trigger(definition: ToolDefinition): Pick<MockCase, "when" | "raw"> {
  const takes = (name: string, value: unknown) =>
    misfits(definition.inputSchema!, { [name]: value })?.every(({ pointer }) => pointer !== pointerTo(name));
  const free = argumentPaths(definition)
    .filter(({ path, enum: choices }) => !choices && !/[.[]|^\$/.test(path))
    .toSorted((a, b) => Number(b.required) - Number(a.required));
  const text = free.find(({ path, type }) => type === "string" && takes(path, TEXT_TRIGGER));
  if (text) return { when: [{ arg: text.path, op: "is", value: TEXT_TRIGGER }] };
  const number = free.find(({ path, type }) => /integer|number/.test(type) && takes(path, NUMBER_TRIGGER));
  if (number) return { when: [{ arg: number.path, op: "eq", value: NUMBER_TRIGGER }] };
  return { raw: { matches: `"${TEXT_TRIGGER}"` } };
}
