// Tables for the collections of an API, and the cases that list, create, read, update and delete their rows.

import { isObject } from "../../../base/objects.js";
import { argumentPaths, type FullDefinition } from "../../../engine/definitions.js";
import type { MockResponse } from "../../../engine/generated/types.js";
import type { MockCase, MockSet } from "../../../engine/mock-set.js";
import { leanSample, sampleFromSchema } from "../../../schema/sample.js";
import { fits } from "../defined-body.js";
import { type Collection, collectionsIn, type Operation, PLAIN_NAME, type Row, unwrapped } from "./find.js";
import { listCase } from "./list-case.js";

/** What a tool answers in a starter set without tables. */
export interface UsualResponses {
  success: MockResponse;
  failure: MockResponse;
  /** The tool's failure response with another status. */
  refusal: (status: number, error: string) => MockResponse;
}

export interface RecordCases {
  cases: MockCase[];
  otherwise: MockResponse;
}

/** For each field of a row, the argument that supplies it. */
type Fields = Record<string, { path: string; required: boolean }>;

export interface RecordStarters {
  records: NonNullable<MockSet["records"]>;
  /** By the tool's name. */
  tools: Map<string, RecordCases>;
}

export function recordStarters(
  definitions: readonly FullDefinition[],
  usualFor: (definition: FullDefinition) => UsualResponses,
): RecordStarters {
  const tools = new Map<string, RecordCases>();
  const tables = collectionsIn(definitions).map((collection) => {
    const { table, keyField, firstRow, read, onAll, onOne } = collection;
    for (const operation of [...onAll, ...onOne]) {
      const casesFor = onAll.includes(operation) ? casesOnAll : casesOnOne;
      const own = casesFor(collection, operation, usualFor(operation.definition));
      if (own) tools.set(operation.definition.name, own);
    }
    const sample = leanSample(read.definition.inputSchema ?? {}) as Row | null;
    const hidden = Object.keys(parentsOf(collection, read));
    const parents = Object.fromEntries(
      hidden.map((field, index) => [field, sample?.[read.parameters[index]!]]),
    );
    return [
      table,
      { key: keyField, ...(hidden.length > 0 && { hidden }), rows: [{ ...firstRow, ...parents }] },
    ];
  });
  return { records: Object.fromEntries(tables), tools };
}

/** A row of `/users/{user}/posts` keeps its user in a hidden field, `in_user`. */
function parentsOf({ read }: Collection, { parameters }: Operation): Record<string, string> {
  return Object.fromEntries(
    read.parameters.slice(0, -1).map((name, index) => [`in_${name}`, `{{${parameters[index]}}}`]),
  );
}

function casesOnAll(
  collection: Collection,
  operation: Operation,
  usual: UsualResponses,
): RecordCases | undefined {
  const { table, keyField, newKey } = collection;
  const parents = parentsOf(collection, operation);
  if (operation.method === "GET") {
    const list = listCase(collection, operation, usual.success, parents);
    return list && { cases: [list], otherwise: usual.failure };
  }
  const { [keyField]: takesKey, ...fields } = fieldsOf(collection, operation);
  const row = { ...newRow(collection, fields), ...parents };
  const respond = answerWith("$created", collection, operation, usual.success);
  const create = (label: string, key: string): MockCase => ({
    label,
    create: { in: table, key, row },
    respond,
  });
  const given = `{{${takesKey?.path}}}`;
  const cases = takesKey
    ? [
        {
          label: `Refuses a taken ${keyField}`,
          find: { from: table, key: given },
          respond: usual.refusal(409, "Already exists"),
        },
        create(`Adds to ${table} with the given ${keyField}`, given),
      ]
    : [];
  return {
    cases: takesKey?.required ? cases : [...cases, create(`Adds to ${table}`, newKey)],
    otherwise: usual.failure,
  };
}

function casesOnOne(
  collection: Collection,
  operation: Operation,
  usual: UsualResponses,
): RecordCases | undefined {
  const { table, keyField } = collection;
  const where = parentsOf(collection, operation);
  const find = {
    from: table,
    key: `{{${operation.parameters.at(-1)}}}`,
    ...(Object.keys(where).length > 0 && { where }),
  };
  const respond = answerWith("$record", collection, operation, usual.success);
  const found = (label: string, change?: Partial<MockCase>): RecordCases => ({
    cases: [{ label, find, ...change, respond }],
    otherwise: usual.refusal(404, "Not found"),
  });
  if (operation.method === "GET") return found(`Reads from ${table}`);
  if (operation.method === "DELETE") return found(`Deletes from ${table}`, { delete: true });
  if (!["PUT", "PATCH", "POST"].includes(operation.method)) return undefined;
  const fields = Object.entries(fieldsOf(collection, operation)).filter(([name]) => name !== keyField);
  const update = Object.fromEntries(fields.map(([name, { path }]) => [name, `{{${path}}}`]));
  return found(`Updates ${table}`, fields.length > 0 ? { update } : {});
}

/** The members of the row that `schema` describes, under `wrapper` if there is one. */
function membersOf(schema: object | undefined, wrapper: string | undefined): [string, Fields[string]][] {
  const prefix = wrapper ? `${wrapper}.` : "";
  return argumentPaths({ inputSchema: schema }).flatMap(({ path, required }) => {
    const name = path.slice(prefix.length);
    return path.startsWith(prefix) && PLAIN_NAME.test(name) ? [[name, { path, required }]] : [];
  });
}

/** The arguments that can be stored as they come, in the row's field of the same name. */
function fieldsOf(
  collection: Collection,
  { definition: { inputSchema = {} }, parameters }: Operation,
): Fields {
  const { read, firstRow, wrapper, allows } = collection;
  const known = { ...firstRow, ...Object.fromEntries(membersOf(read.definition.outputSchema, wrapper)) };
  const call = sampleFromSchema(inputSchema);
  // A request may or may not wrap its row as the response does.
  const sentIn = unwrapped(call, wrapper) && wrapper;
  const sample = unwrapped(call, sentIn) ?? {};
  const lean = leanRow(collection);
  const stored = membersOf(inputSchema, sentIn).filter(
    ([name, { path }]) =>
      Object.hasOwn(known, name) &&
      !parameters.includes(path) &&
      name in sample &&
      allows({ ...lean, [name]: sample[name] }),
  );
  return Object.fromEntries(stored);
}

/** A row with only the fields that the schema requires. */
function leanRow({ read, firstRow, wrapper, allows }: Collection): Row {
  const { outputSchema } = read.definition;
  const lean = (outputSchema && unwrapped(leanSample(outputSchema), wrapper)) ?? {};
  return allows(lean) ? lean : firstRow;
}

/** The row that a call creates. A required field that the call leaves out gets a sample value. */
function newRow(collection: Collection, fields: Fields): Row {
  const { [collection.keyField]: _key, ...lean } = leanRow(collection);
  const filled = Object.entries(fields).flatMap(([name, { path, required }]) => {
    if (required || !Object.hasOwn(lean, name)) return [[name, `{{${path}}}`]];
    const usual = JSON.stringify(lean[name]);
    // Only a scalar or [] can stand after ??.
    return typeof lean[name] !== "object" || usual === "[]" ? [[name, `{{${path} ?? ${usual}}}`]] : [];
  });
  return { ...lean, ...Object.fromEntries(filled) };
}

/**
 * The success response, with the row as its body if the operation returns one. A receipt, such as that of a deletion,
 * gets the row's key.
 */
function answerWith(
  row: string,
  { keyField, firstRow, wrapper }: Collection,
  { definition, method }: Operation,
  success: MockResponse,
): MockResponse {
  const { json } = success;
  if (!isObject(json)) return success;
  const sentIn = unwrapped(json, wrapper) && wrapper;
  const usual = unwrapped(json, sentIn)!;
  const bodyWith = (inner: unknown) => (sentIn ? { ...json, [sentIn]: inner } : inner);
  const isDescribed = definition.outputSchema ?? definition.examples;
  const isRow = isDescribed
    ? keyField in usual && fits(definition.outputSchema, bodyWith(firstRow))
    : method !== "DELETE";
  if (isRow) return { ...success, json: bodyWith(`{{${row}}}`) };
  if (!(keyField in usual)) return success;
  return { ...success, json: bodyWith({ ...usual, [keyField]: `{{${row}.${keyField}}}` }) };
}
