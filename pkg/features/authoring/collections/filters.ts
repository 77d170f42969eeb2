// Makes the conditions of a list from the arguments that are named after the rows' fields.

import { isObject } from "../../../base/objects.js";
import type { ArgumentPath } from "../../../engine/generated/types.js";
import { membersOf } from "./fields.js";
import { type Collection, PLAIN_NAME } from "./find.js";

const SCALAR_TYPES = new Set(["string", "number", "integer", "boolean"]);
const BOUND = /^([\w-]+)[.[](gte?|lte?)\]?$/;

export interface Filter {
  argument: ArgumentPath;
  field: string;
  op: string;
}

/** `taken` are the operation's arguments that may be filters, with their members. */
export function filtersFor(
  { read, wrapper, firstRow }: Collection,
  taken: readonly ArgumentPath[],
): Filter[] {
  const described = membersOf(read.definition.outputSchema, wrapper);
  const isScalar = (value: unknown) => SCALAR_TYPES.has(typeof value);

  /** The path of the values that a filter named `name` compares. In a list of objects, that is what names each one. */
  function fieldNamed(name: string): string | undefined {
    const value = firstRow[name];
    const type = described.get(name)?.type ?? "";
    if (isScalar(value) || SCALAR_TYPES.has(type)) return name;
    if (!Array.isArray(value) && type !== "array") return undefined;
    const [item] = Array.isArray(value) ? value : [];
    if (!isObject(item)) return `${name}[*]`;
    const key = ["login", "username", "name", "slug", "id"].find((member) => isScalar(item[member]));
    return key && `${name}[*].${key}`;
  }

  return taken.flatMap((argument): Filter[] => {
    const { path, type } = argument;
    const [, bounded, bound] = BOUND.exec(path) ?? [];
    if (bounded && bound)
      return fieldNamed(bounded) === bounded ? [{ argument, field: bounded, op: bound }] : [];
    if (!PLAIN_NAME.test(path) || !(SCALAR_TYPES.has(type) || type === "array")) return [];
    // `ids` may filter the field `id`, and `tag` the list `tags`.
    const inList = [fieldNamed(`${path}s`)].find((field) => field?.includes("[*]"));
    const field =
      fieldNamed(path) ?? (type === "array" ? fieldNamed(path.replace(/s$/, "")) : undefined) ?? inList;
    // Text that is named after a list field may hold several values, with commas between them.
    const isSeveral = type === "array" || (type === "string" && field?.startsWith(`${path}[*]`));
    return field ? [{ argument, field, op: isSeveral ? "isOneOf" : "is" }] : [];
  });
}

/** The filters as a `where`. Each applies only to a call that has its argument. */
export function whereOf(filters: readonly Filter[]): Record<string, unknown> {
  const byField = new Map<string, Record<string, string>>();
  for (const { argument, field, op } of filters)
    byField.set(field, { ...byField.get(field), [op]: `{{${argument.path}?}}` });
  const short = (ops: Record<string, string>) => (Object.keys(ops).length === 1 && ops["is"]) || ops;
  return Object.fromEntries(Array.from(byField, ([field, ops]) => [field, short(ops)]));
}
