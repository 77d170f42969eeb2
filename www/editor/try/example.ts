import { sampleFromSchema } from "toolmock";
import { editJson, formatJson, pointerTo } from "../../../pkg/entries/authoring.js";
import { comparisonNamed } from "../cases/comparisons.js";
import type { Place } from "../state/place.js";
import type { ToolFacts } from "../state/tool-facts.js";

/** A value that the condition itself names, as JSON. This is only a start for the user to change. */
function valueNamedBy(condition: Place): string | undefined {
  const value = condition.get("value");
  const op = comparisonNamed(condition.get("op").typed);
  if (op === "isTrue" || op === "isFalse") return String(op === "isTrue");
  if (op === "between" || op === "isOneOf") return value.items[0]?.source;
  const isOwnValue = op && ["is", "eq", "lte", "gte", "contains", "startsWith", "endsWith"].includes(op);
  return isOwnValue && value.exists ? value.source : undefined;
}

/** Arguments to start from: a sample of the tool's inputs, with the values that the case asks for. */
export function exampleArguments({ definition, paths }: ToolFacts, mockCase: Place | undefined): string {
  const raw = ["equals", "subset"]
    .map((key) => mockCase?.get("raw").get(key))
    .find((each) => each?.kind === "object");
  const sample = definition?.inputSchema ? sampleFromSchema(definition.inputSchema) : undefined;
  const required = Object.entries(sample ?? {}).filter(([key]) =>
    paths.some((each) => each.path === key && each.required),
  );
  let args = raw?.source ?? JSON.stringify(Object.fromEntries(required));
  for (const condition of mockCase?.get("when").items ?? []) {
    const [arg, json] = [condition.get("arg").typed, valueNamedBy(condition)];
    if (json === undefined || !/^[^$[][^[]*$/.test(arg)) continue;
    try {
      args = editJson(args, [{ op: "set", pointer: pointerTo(...arg.split(".")), json }]);
    } catch {
      // Two conditions disagree on whether an argument is an object. The first stands.
    }
  }
  return formatJson(args);
}
