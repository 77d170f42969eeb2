// `JSON.stringify` drops `undefined` and functions, and writes a Map or a RegExp as `{}`. In what a case matches on,
// that would make the case take calls that it was not meant for, so such values are found before a set is written.

import { isObject } from "../base/objects.js";

export interface NonJson {
  steps: (string | number)[];
  /** Such as "undefined" or "a Map". */
  what: string;
}

type Steps = NonJson["steps"];

/** The engine refuses deeper nesting itself. This only ends the walk of a value that holds itself. */
const MAX_STEPS = 200;

/** Each value that is not JSON in what the cases of a set match on. */
export function nonJsonInSet(set: unknown): NonJson[] {
  return membersOf(Object(set).tools).flatMap(([tool, mock]) => {
    const cases: unknown = Object(mock).cases;
    if (!Array.isArray(cases)) return [];
    return cases.flatMap((one, index) => nonJsonInMatch(one, ["tools", tool, "cases", index]));
  });
}

/** The same for one case, or for an expected call. An optional field may be `undefined`. */
export function nonJsonInMatch(owner: unknown, steps: Steps = []): NonJson[] {
  return membersOf(owner).flatMap(([name, value]) => {
    const here = [...steps, name];
    if (value === undefined) return [];
    if (name === "when" || name === "where") return inConditions(value, here);
    if (name === "whenState") return inData(value, here);
    if (name === "raw") return inFields(value, here, saysNothing(value));
    if (name !== "find" && name !== "list") return [];
    // Without its key, a look-up would take the first row.
    return isPlain(value) ? [...nonJsonInMatch(value, here), ...inKey(value, here)] : inData(value, here);
  });
}

function saysNothing(raw: unknown): boolean {
  return membersOf(raw).every(([name, value]) => name === "ignore" || value === undefined);
}

function inKey(lookUp: Record<string, unknown>, steps: Steps): NonJson[] {
  return "key" in lookUp ? inData(lookUp.key, [...steps, "key"]) : [];
}

function inFields(object: unknown, steps: Steps, refusesUndefined: boolean): NonJson[] {
  if (!isPlain(object)) return inData(object, steps);
  return membersOf(object).flatMap(([name, value]) =>
    value === undefined && !refusesUndefined ? [] : inData(value, [...steps, name]),
  );
}

/** In the list form the engine misses a field that is needed. In the short form every member is a demand. */
function inConditions(when: unknown, steps: Steps): NonJson[] {
  if (steps.length > MAX_STEPS) return [];
  if (!Array.isArray(when))
    return inData(when, steps).filter(
      (found) => found.steps.length < steps.length + 2 || !isUnsetFlag(found),
    );
  return Array.from(when).flatMap((entry, index) => inEntry(entry, [...steps, index]));
}

function isUnsetFlag({ steps, what }: NonJson): boolean {
  return steps.at(-1) === "matchCase" && what === "undefined";
}

function inEntry(entry: unknown, steps: Steps): NonJson[] {
  if (!isPlain(entry) || steps.length > MAX_STEPS) return inData(entry, steps);
  return membersOf(entry).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const walk = name === "not" ? inEntry : /^(anyOf|allOf|some|every)$/.test(name) ? inConditions : inData;
    return walk(value, [...steps, name]);
  });
}

function inData(value: unknown, steps: Steps): NonJson[] {
  if (steps.length > MAX_STEPS) return [];
  if (Array.isArray(value))
    return Array.from(value).flatMap((item, index) => inData(item, [...steps, index]));
  if (isPlain(value)) return membersOf(value).flatMap(([name, inner]) => inData(inner, [...steps, name]));
  const what = nameOfNonJson(value);
  return what === undefined ? [] : [{ steps, what }];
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
