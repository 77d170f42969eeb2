// Makes the cases that list a collection. Arguments whose names clearly mean a filter or paging are used as such.

import { isObject } from "../../../base/objects.js";
import { argumentPaths } from "../../../engine/definitions.js";
import type { MockResponse, RecordList } from "../../../engine/generated/types.js";
import type { MockCase } from "../../../engine/mock-set.js";
import { fits, withHeader } from "../defined-body.js";
import { type Filter, filtersFor, whereOf } from "./filters.js";
import type { Collection, Operation, Row } from "./find.js";

const LIMIT = /^(limit|per_?page|page_?size|max_?results)$/i;
const OFFSET = /^(offset|skip)$/i;
const AFTER = /^(starting_?after|after(_?id)?|cursor|(page|next)_?token)$/i;
const PAGE = /^page$/i;
const USUAL_LIMIT = 20;
/** Each filter that can be switched off doubles the cases. */
const MOST_SWITCHES = 2;

/** The arguments that select a page, by their names. */
type Paging = Record<"limit" | "offset" | "page" | "after", string | undefined>;

/** Undefined unless the response has exactly one place for the rows. `parents` are the conditions on the rows' parents. */
export function listCases(
  collection: Collection,
  { definition, parameters }: Operation,
  success: MockResponse,
  parents: Record<string, string>,
): MockCase[] | undefined {
  const { table } = collection;
  const taken = argumentPaths(definition, 2).filter(({ path }) => !parameters.includes(path));
  const named = (pattern: RegExp) => taken.find(({ path }) => pattern.test(path))?.path;
  // A cursor is the key of the last row that was given.
  const paging = { limit: named(LIMIT), offset: named(OFFSET), page: named(PAGE), after: named(AFTER) };
  const { limit, offset, page, after } = paging;
  const start = offset ? { offset: `{{${offset}}}` } : after ? { after: `{{${after}}}` } : undefined;
  const stated = taken.find(({ path }) => path === limit)?.default;
  const usualLimit =
    typeof stated === "number" && stated > 0 ? stated : !start && page ? USUAL_LIMIT : undefined;
  const size = limit ? `{{${limit}${usualLimit ? ` ?? ${usualLimit}` : ""}}}` : usualLimit;
  const json = withRows(collection, definition.outputSchema, success.json, paging, usualLimit);
  if (json === undefined) return undefined;

  const settings = { ...(size && { limit: size }), ...(start ?? (page && { page: `{{${page}}}` })) };
  const respond = withHeader(definition, { ...success, json }, "x-total-count", "{{$total}}");
  const filters = filtersFor(
    collection,
    taken.filter(({ path }) => !Object.values(paging).includes(path)),
  );
  return withSwitches(filters).map(({ when, used }) => {
    const where = { ...whereOf(used), ...parents } as NonNullable<RecordList["where"]>;
    const switches = Object.entries(when).map(([name, value]) => ` with ${name}=${value}`);
    return {
      label: `Lists ${table}${switches.join(" and")}`,
      ...(switches.length > 0 && { when }),
      list: { from: table, ...(Object.keys(where).length > 0 && { where }), ...settings },
      respond,
    };
  });
}

/** A choice such as `state=all` switches its filter off. Gives the filters that each combination of those leaves. */
function withSwitches(filters: Filter[]): { when: Record<string, string>; used: Filter[] }[] {
  let ways = [{ when: {}, used: filters }];
  for (const filter of filters) {
    const off = filter.argument.enum?.find((choice) => /^(all|any)$/i.test(String(choice)));
    if (off === undefined || ways.length >= 2 ** MOST_SWITCHES) continue;
    const switched = ways.map(({ when, used }) => ({
      when: { ...when, [filter.argument.path]: off },
      used: used.filter((other) => other !== filter),
    }));
    ways = [...switched, ...ways];
  }
  return ways;
}

/**
 * The placeholder for a number in an envelope, if its name says what it counts. `lists` are the names of the rows, and
 * `siblings` are the names beside the number.
 */
function counterFor(name: string, lists: readonly string[], siblings: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
  const nouns = lists.flatMap((list) => [plain(list), plain(list).replace(/ies$/, "y").replace(/s$/, "")]);
  const rows = `(${[...nouns, "(item|result|record|element|row|hit)s?|entries"].join("|")})`;
  const isTotal = (other: string) =>
    new RegExp(`^(total${rows}?(count|size)?|${rows}total)$`).test(plain(other));
  if (/^((total|num|numberof)?pages|pagecount|lastpage)$/.test(plain(name))) return "{{$pages}}";
  if (isTotal(name)) return "{{$total}}";
  if (!new RegExp(`^(${rows}?count|num(berof)?${rows})$`).test(plain(name))) return undefined;
  // Beside a total, a count is that of the page.
  return siblings.some(isTotal) ? "{{$count}}" : "{{$total}}";
}

/** The placeholder for a number in an envelope that repeats which page was asked for. */
function echoFor(
  name: string,
  { limit, offset, page }: Paging,
  usualLimit: number | undefined,
): string | undefined {
  if (limit && LIMIT.test(name)) return `{{${limit} ?? ${usualLimit ?? "$total"}}}`;
  if (offset && OFFSET.test(name)) return `{{${offset} ?? 0}}`;
  return page && /^(current_?)?page$/i.test(name) ? `{{${page} ?? 1}}` : undefined;
}

/** Puts placeholders in a body that is a list of rows, or an envelope with one such list. */
function withRows(
  { table, keyField, firstRow }: Collection,
  schema: object | undefined,
  body: unknown,
  paging: Paging,
  usualLimit: number | undefined,
): unknown {
  const nextType = paging.offset ? "number" : paging.after ? "string" : paging.page && "number";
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
      const counter =
        typeof value === "number" &&
        (counterFor(name, [place, table], Object.keys(owner)) ?? echoFor(name, paging, usualLimit));
      if (isObject(value)) owners.push(value);
      else if (typeof value === "boolean" && /more|next/i.test(name))
        placeholders.push([owner, name, "{{$more}}"]);
      else if (counter) placeholders.push([owner, name, counter]);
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
