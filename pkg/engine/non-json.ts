// `JSON.stringify` drops `undefined` and functions, and writes a Map or a RegExp as `{}`. In what a case matches on,
// that would make the case take calls that it was not meant for, so such values are found before a set is written.
// The engine says which fields a case matches on, and which of their members are optional.

import { isObject } from "../base/objects.js";
import { wasm } from "./module.js";
import type { Steps } from "./spans.js";

export interface NonJson {
  /** The path to the value, from the start of the document. */
  steps: Steps;
  /** The same path from its case or expected call, such as "when.id". */
  name: string;
  /** Such as "undefined" or "a Map". */
  what: string;
}

type Found = Omit<NonJson, "name">;

/** The engine refuses deeper nesting itself. This limit only ends the walk of a value that holds itself. */
const MAX_STEPS = 200;

let matchedFields: readonly string[] | undefined;

/** Each value that is not JSON in what the cases of a set match on. */
export function nonJsonInSet(set: unknown): NonJson[] {
  return membersOf(Object(set).tools).flatMap(([tool, mock]) => {
    const cases: unknown = Object(mock).cases;
    if (!Array.isArray(cases)) return [];
    return cases.flatMap((one, index) => nonJsonInMatch(one, ["tools", tool, "cases", index]));
  });
}

/** Each value that is not JSON in what one case or expected call matches on. `start` is the path to its owner. */
export function nonJsonInMatch(owner: unknown, start: Steps = []): NonJson[] {
  const fields = (matchedFields ??= wasm().matched_fields());
  return membersOf(owner)
    .flatMap(([name, value]) =>
      fields.includes(name) && value !== undefined ? nonJsonIn(value, [name]) : [],
    )
    .map(({ steps, what }) => ({ steps: [...start, ...steps], name: steps.join("."), what }));
}

function nonJsonIn(value: unknown, steps: Steps): Found[] {
  if (steps.length > MAX_STEPS) return [];
  if (Array.isArray(value))
    return Array.from(value).flatMap((item, index) => nonJsonIn(item, [...steps, index]));
  if (isPlain(value)) {
    return Object.entries(value).flatMap(([name, member]) => {
      const here = [...steps, name];
      return member === undefined && mayBeLeftOut(here, value) ? [] : nonJsonIn(member, here);
    });
  }
  const what = nameOfNonJson(value);
  return what === undefined ? [] : [{ steps, what }];
}

function mayBeLeftOut(steps: Steps, parent: Record<string, unknown>): boolean {
  const siblings = Object.keys(parent).filter((name) => parent[name] !== undefined);
  return wasm().may_be_left_out(steps, siblings);
}

function nameOfNonJson(value: unknown): string | undefined {
  if (value === undefined || typeof value === "number")
    return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null) return undefined;
  if ("asymmetricMatch" in value) return "an asymmetric matcher";
  const kind = kindOf(value);
  if (kind === "RegExp") return String(value);
  if (!("toJSON" in value)) return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
  return kind === "Date" && Number.isNaN(Number(value)) ? "an invalid Date" : undefined;
}

/** An object that JSON writes member by member. */
function isPlain(value: unknown): value is Record<string, unknown> {
  if (!isObject(value) || kindOf(value) !== "Object") return false;
  return typeof value.toJSON !== "function" && typeof value.asymmetricMatch !== "function";
}

function kindOf(value: object): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

function membersOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}
