// Makes the case that lists a collection. Arguments whose names clearly mean a filter or paging are used as such.

import { isObject } from "../../../base/objects.js";
import { argumentPaths } from "../../../engine/definitions.js";
import type { MockResponse } from "../../../engine/generated/types.js";
import type { MockCase } from "../../../engine/mock-set.js";
import { fits } from "../defined-body.js";
import { type Collection, type Operation, PLAIN_NAME, type Row } from "./find.js";

const LIMIT = /^(limit|per_?page|page_?size|max_?results)$/i;
const OFFSET = /^(offset|skip)$/i;
const AFTER = /^(starting_?after|after(_?id)?|cursor|(page|next)_?token)$/i;
const PAGE = /^page$/i;

/** Undefined unless the response has exactly one place for the rows. `parents` are the conditions on the rows' parents. */
export function listCase(
  collection: Collection,
  { definition, parameters }: Operation,
  success: MockResponse,
  parents: Record<string, string>,
): MockCase | undefined {
  const { table, firstRow } = collection;
  const taken = argumentPaths(definition).filter(
    ({ path }) => PLAIN_NAME.test(path) && !parameters.includes(path),
  );
  const named = (pattern: RegExp) => taken.find(({ path }) => pattern.test(path))?.path;
  const limit = named(LIMIT);
  const offset = named(OFFSET);
  const page = named(PAGE);
  // A cursor is the key of the last row that was given.
  const after = named(AFTER);
  const nextType = offset ? "number" : after ? "string" : page && "number";
  const json = withRows(collection, definition.outputSchema, success.json, nextType);
  if (json === undefined) return undefined;

  const isScalar = (field: string) => ["string", "number", "boolean"].includes(typeof firstRow[field]);
  const filters = taken.flatMap(({ path, type }) => {
    if ([limit, offset, after, page].includes(path) || ["object", "unknown"].includes(type)) return [];
    if (type !== "array") return isScalar(path) ? [[path, `{{${path}?}}`]] : [];
    const field = [path, path.replace(/s$/, "")].find(isScalar);
    return field ? [[field, { isOneOf: `{{${path}?}}` }]] : [];
  });
  const where = { ...Object.fromEntries(filters), ...parents };
  const start = offset ? { offset: `{{${offset}}}` } : after ? { after: `{{${after}}}` } : undefined;
  const paging = start ?? (page && { page: `{{${page}}}`, limit: limit ? `{{${limit} ?? 20}}` : 20 });
  return {
    label: `Lists ${table}`,
    list: {
      from: table,
      ...(Object.keys(where).length > 0 && { where }),
      ...(limit && { limit: `{{${limit}}}` }),
      ...paging,
    },
    respond: { ...success, json },
  };
}

/**
 * Puts placeholders in a body that is a list of rows, or an envelope with one such list. `nextType` is the type of
 * `$next`.
 */
function withRows(
  { keyField, firstRow }: Collection,
  schema: object | undefined,
  body: unknown,
  nextType: string | undefined,
): unknown {
  const holdsRows = (value: unknown) => Array.isArray(value) && isObject(value[0]) && keyField in value[0];
  if (holdsRows(body)) return fits(schema, [firstRow]) ? "{{$records}}" : undefined;
  if (!isObject(body)) return undefined;
  const [place, another] = Object.keys(body).filter((name) => holdsRows(body[name]));
  const envelope: Row = structuredClone({ ...body, ...(place && { [place]: [firstRow] }) });
  if (place === undefined || another !== undefined || !fits(schema, envelope)) return undefined;

  // The placeholders go in last, as the envelope must fit its schema until then.
  const placeholders: [owner: Row, name: string, text: string][] = [[envelope, place, "{{$records}}"]];
  const owners = [envelope];
  for (const owner of owners) {
    for (const [name, value] of Object.entries(owner)) {
      const isLink = /^(https?:|\/)/.test(String(value)) || /ur[il]|link/i.test(name);
      if (isObject(value)) owners.push(value);
      else if (typeof value === "boolean" && /more|next/i.test(name))
        placeholders.push([owner, name, "{{$more}}"]);
      else if (typeof value === "number" && /^(total|total_?(count|items|results|size)|count)$/i.test(name))
        placeholders.push([owner, name, "{{$total}}"]);
      else if (typeof value === nextType && !isLink && /^next|^cursor$/i.test(name))
        placeholders.push([owner, name, "{{$next}}"]);
      // A client would follow a sample link or cursor without end, so these are blanked.
      else if (/^(next|prev)|cursor/i.test(name)) blank(owner, name, () => fits(schema, envelope));
    }
  }
  for (const [owner, name, text] of placeholders) owner[name] = text;
  return envelope;
}

/** Makes a member null, absent or empty, whichever its schema allows first. */
function blank(owner: Row, name: string, stillFits: () => boolean): void {
  for (const value of [null, undefined, "", owner[name]]) {
    if (value === undefined) delete owner[name];
    else owner[name] = value;
    if (stillFits()) return;
  }
}
