// Arguments for a case. This file only proposes values: the engine says which of them meet the conditions.

import { sampleFromSchema } from "toolmock";
import { editJson, formatJson, type JsonEdit, pathSteps } from "../../../pkg/entries/authoring.js";
import { attempt } from "../../base/attempt.js";
import { objectJson, type Place, readJson } from "../state/place.js";
import type { ToolFacts } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";

/** Sets the value at the end of `steps`, making the objects and lists on the way. */
function setting(place: Place, steps: (string | number)[], json: string): JsonEdit {
  const [step, ...rest] = steps;
  const goesOn = typeof step === "string" ? place.kind === "object" : place.items[step ?? -1] !== undefined;
  if (step !== undefined && goesOn) return setting(place.get(step), rest, json);
  return place.set(
    steps.reduceRight<string>(
      (inner, each) =>
        typeof each === "string"
          ? objectJson([[each, inner]])
          : `[${Array(Math.min(each, 100) + 1)
              .fill(inner)
              .join(",")}]`,
      json,
    ),
  );
}

/** As JSON: the values that the conditions on one argument name, then those near them, then some of each type. */
function candidatesFor(conditions: Place[], choices: readonly unknown[]): string[] {
  const named = conditions.flatMap((each) => {
    const value = each.get("value");
    return value.kind === "array" ? value.items : value.exists ? [value] : [];
  });
  const texts = named.map(({ typed }) => typed);
  const numbers = texts.map(Number).filter(Number.isFinite);
  const near = [
    ...choices,
    ...numbers.flatMap((number) => [number + 1, number - 1]),
    ...numbers.slice(1).map((number, index) => (number + (numbers[index] as number)) / 2),
    ...texts.map((text) => text.split(",")[0]?.trim()),
    ...[texts, texts.toReversed()].map((parts) => parts.join("")),
    ...texts.map((pattern) => attempt(() => sampleFromSchema({ type: "string", pattern })).result ?? ""),
    "example",
    true,
    false,
    "",
  ];
  return [...new Set([...named.map(({ source }) => source), ...near.map((each) => JSON.stringify(each))])];
}

/** A sample of the tool's required inputs, changed until the case's conditions hold or no proposal is left. */
export function exampleArguments(
  workspace: Workspace,
  { name, definition, paths }: ToolFacts,
  mockCase: Place | undefined,
): string {
  const sample = definition?.inputSchema ? sampleFromSchema(definition.inputSchema) : undefined;
  const required = Object.entries(sample ?? {}).filter(([key]) =>
    paths.some((each) => each.path === key && each.required),
  );
  const [equals, subset] = ["equals", "subset"].map((key) => mockCase?.get("raw").get(key));
  const members = (subset?.members ?? []).map(({ key, source }) => readJson("{}").get(key).set(source));
  let args =
    equals?.kind === "object"
      ? equals.source
      : editJson(JSON.stringify(Object.fromEntries(required)), members);
  workspace.settle();
  const failures = (tried: string): number => {
    const traces = workspace.analysis.mocks.explain(name, tried).trace[0]?.cases;
    const checks = traces?.find((each) => String(each.case) === mockCase?.key)?.checks ?? [];
    return checks.filter(({ holds }) => !holds).length;
  };
  const conditions = mockCase?.get("when").items ?? [];
  // In an HTTP tool's conditions, $ starts a part of the request.
  for (const arg of new Set(
    conditions.map((each) => each.get("arg").typed).filter((each) => /^[^$]/.test(each)),
  )) {
    const root = readJson(args);
    // The first item of a list stands for any.
    const steps = pathSteps(arg).map((step) => step ?? 0);
    const own = conditions.filter((each) => each.get("arg").typed === arg);
    const candidates = candidatesFor(own, paths.find(({ path }) => path === arg)?.enum ?? []);
    const removal = steps.reduce((place, step) => place.get(step), root).remove();
    const proposals = [...candidates.map((json) => setting(root, steps, json)), removal];
    const results = [
      args,
      ...proposals.flatMap((edit) => attempt(() => editJson(args, [edit])).result ?? []),
    ];
    const counts = results.map(failures);
    // The engine skips a case with errors, and then the value that its condition names is the best guess.
    const isSkipped = counts.every((count) => count === 0) && own.some((each) => each.get("value").exists);
    args = results[isSkipped ? 1 : counts.indexOf(Math.min(...counts))] ?? args;
  }
  return formatJson(args);
}
