import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import { pointerTo } from "../../base/pointer.js";
import { Engine } from "../../engine/engine.js";
import type { Diagnostic, KnownTool } from "../../engine/generated/types.js";
import { editJson, type JsonEdit, jsonSyntaxError } from "../../engine/json-editing.js";
import { spanAt } from "../../engine/spans.js";
import { lint } from "./lint.js";

export interface Rebinding {
  /** The set's text, changed only in the tool's name, `kind` and `request`. */
  text: string;
  /** The conditions and responses that do not fit the new tool, placed in `text`. They are kept. */
  misfits: Diagnostic[];
}

const MISFITS = new Set([
  "unknown-tool",
  "unknown-argument",
  "type-mismatch",
  "not-in-enum",
  "response-schema",
  "wrong-kind",
]);

/** Moves one tool's cases to another name, as when the agent's tool was renamed or replaced. */
export function rebindTool(
  setText: string,
  from: string,
  to: string,
  options: { tools?: unknown } = {},
): Rebinding {
  checkOptions("rebindTool", options, ["tools"]);
  if ([setText, from, to].some((given) => typeof given !== "string"))
    throw new TypeError("rebindTool takes a set as JSON text, then the old and the new name as text.");
  const before = pointerTo("tools", from);
  const after = pointerTo("tools", to);
  const fault = jsonSyntaxError(setText);
  if (fault) throw new ToolmockError(fault.code, `Not JSON: ${fault.message}`);
  const has = (pointer: string) => spanAt(setText, pointer) !== undefined;
  if (!has(before))
    throw new ToolmockError("unknown-tool", `The set has no tool named ${JSON.stringify(from)}.`);
  if (from !== to && has(after)) {
    throw new ToolmockError(
      "duplicate-key",
      `The set already has ${JSON.stringify(to)}. Remove it first, or move the cases one by one.`,
    );
  }
  const edits: JsonEdit[] = from === to ? [] : [{ op: "rename", pointer: before, key: to }];
  const target = definedTool(to, options.tools);
  // A definition of kind "function" leaves it to the set how the tool is reached.
  if (target && target.kind !== "function") {
    for (const field of ["kind", "request"] as const) {
      const pointer = `${after}/${field}`;
      const value = target[field];
      if (!has(`${before}/${field}`)) continue;
      if (value !== undefined) edits.push({ op: "set", pointer, json: JSON.stringify(value) });
      else if (target.kind !== "http") edits.push({ op: "remove", pointer });
    }
  }
  const text = editJson(setText, edits);
  const concernsTool = ({ setIndex, pointer }: Diagnostic) =>
    setIndex === 0 && `${pointer}/`.startsWith(`${after}/`);
  return {
    text,
    misfits: lint(text, options).filter((found) => MISFITS.has(found.code) && concernsTool(found)),
  };
}

function definedTool(name: string, tools: unknown): KnownTool | undefined {
  const engine = Engine.load([], { tools });
  const tool = engine.tool(name);
  engine.free();
  return tool;
}
