// Finds the operations of an API that plainly work on one collection: `/pets` and `/pets/{id}`.

import { isObject } from "../../../base/objects.js";
import { pointerTo } from "../../../base/pointer.js";
import type { FullDefinition } from "../../../engine/definitions.js";
import { splitRoute } from "../../../engine/rules.js";
import { knownMisfits } from "../../../schema/validator.js";
import { definedBody, fits } from "../defined-body.js";

export type Row = Record<string, unknown>;

export interface Operation {
  definition: FullDefinition;
  method: string;
  /** The names of the parameters in the operation's path, in order. */
  parameters: string[];
}

export interface Collection {
  table: string;
  /** The operation that reads one row. Its output schema describes the rows. */
  read: Operation;
  /** The member that holds the row, where it comes in an envelope such as `{ "data": { ... } }`. */
  wrapper: string | undefined;
  /** Whether `read` may answer this row. */
  allows: (row: Row) => boolean;
  /** The operations at `/pets`. */
  onAll: Operation[];
  /** The operations at `/pets/{id}`, including `read`. */
  onOne: Operation[];
  keyField: string;
  /** The key of a new row, such as `pet_{{$n}}`. */
  newKey: string;
  firstRow: Row;
}

/** A name that a placeholder can hold as it is. */
export const PLAIN_NAME = /^[\w-]+$/;
/** The UUID's last group has no leading zero, so it keeps its width as it counts up. */
const FIRST_UUID = "00000000-0000-4000-8000-100000000001";

export function collectionsIn(definitions: readonly FullDefinition[]): Collection[] {
  const byAddress = new Map<string, Operation[]>();
  for (const definition of definitions) {
    if (definition.request === undefined) continue;
    const { method, origin = "", path } = splitRoute(definition.request);
    const parameters = Array.from(path.matchAll(/\{(.*?)\}/g), ([, name]) => name!);
    const address = origin + path.replace(/\{.*?\}/g, "{}").replace(/\/$/, "");
    const others = byAddress.get(address) ?? [];
    // Where operations share a route, only the first is used.
    if (parameters.every((name) => PLAIN_NAME.test(name)) && others.every((other) => other.method !== method))
      byAddress.set(address, [...others, { definition, method, parameters }]);
  }
  const tables = new Map<string, Collection>();
  const depth = ([address]: [string, unknown]) => address.split("/").length;
  // Among collections with one name, the least nested gets the name. The others get their parent's name as a prefix.
  for (const [address, onOne] of [...byAddress].toSorted((a, b) => depth(a) - depth(b))) {
    const [, base = "", name = ""] = /^(.*\/([\w-]+))\/\{\}$/.exec(address) ?? [];
    const onAll = byAddress.get(base)?.filter(({ method }) => method === "GET" || method === "POST") ?? [];
    const read = onOne.find(({ method }) => method === "GET");
    const keyed =
      name && read && onAll.length > 0 ? (keyedRow(read, name) ?? wrappedRow(read, name)) : undefined;
    const table =
      [name, `${base.replaceAll("/{}", "").split("/").at(-2)}_${name}`].find((one) => !tables.has(one)) ??
      `${name}_${tables.size + 1}`;
    if (read && keyed) tables.set(table, { table, read, onAll, onOne, ...keyed });
  }
  return [...tables.values()];
}

type KeyedRow = Omit<Collection, "table" | "read" | "onAll" | "onOne">;

/** The row in `value`, which is a body or an envelope. */
export function unwrapped(value: unknown, wrapper: string | undefined): Row | undefined {
  const row = wrapper !== undefined && isObject(value) ? value[wrapper] : value;
  return isObject(row) ? row : undefined;
}

/** An envelope calls the row `data`, `result` or `item`, or by the collection's name in the singular. */
function wrappedRow(read: Operation, name: string): KeyedRow | undefined {
  const body = unwrapped(definedBody(read.definition)?.json, undefined) ?? {};
  const isSingular = (member: string) =>
    [`${member}s`, `${member}es`, member.replace(/y$/, "ies")].includes(name);
  const wrapper = Object.keys(body).find(
    (member) => /^(data|result|item)$/.test(member) || isSingular(member),
  );
  return wrapper === undefined ? undefined : keyedRow(read, name, wrapper);
}

/** A first row whose key ends in a number that can be counted up. Undefined if the schemas allow no such key. */
function keyedRow(
  { definition, parameters }: Operation,
  name: string,
  wrapper?: string,
): KeyedRow | undefined {
  const body = definedBody(definition)?.json as Row | undefined;
  const row = unwrapped(body, wrapper);
  if (!row) return undefined;
  const allows = (other: Row) =>
    fits(definition.outputSchema, wrapper ? { ...body, [wrapper]: other } : other);
  const parameter = parameters.at(-1)!;
  const lastWord = parameter
    .split(/[_-]|(?=[A-Z][a-z])|(?=ID$)/)
    .at(-1)!
    .toLowerCase();
  // `/promotion_codes/{promotion_code}` names the thing, and not its `code`.
  const named = name === `${parameter}s` ? [] : [lastWord];
  const keyField = [parameter, ...named, "id"].find((field) =>
    ["string", "number"].includes(typeof row[field]),
  );
  if (keyField === undefined) return undefined;

  const suitsPath = (key: unknown) =>
    !knownMisfits(definition.inputSchema ?? {}, { [parameter]: key }).some(
      ({ pointer }) => pointer === pointerTo(parameter),
    );
  const suits = (key: string | number) =>
    allows({ ...row, [keyField]: key }) && (suitsPath(key) || suitsPath(String(key)));
  const own = row[keyField];
  const candidates =
    typeof own === "number" ? [own, 1] : [String(own), `${name.replace(/s$/, "")}_1`, FIRST_UUID];
  for (const first of candidates) {
    const [, prefix, digits] = /^(.*?)([1-9]\d{0,14})$/.exec(String(first)) ?? [];
    // A new key that has only digits is stored as a number, so a text key needs a prefix and a numeric key must have
    // none.
    if (digits === undefined || (prefix === "") !== (typeof first === "number")) continue;
    const later = Number(digits) + 100;
    if (suits(first) && suits(prefix ? prefix + later : later))
      return {
        wrapper,
        allows,
        keyField,
        newKey: `${prefix}{{$n}}`,
        firstRow: { ...row, [keyField]: first },
      };
  }
  return undefined;
}
