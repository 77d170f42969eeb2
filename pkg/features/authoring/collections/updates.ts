// The cases that change one row, each in the way that the operation's method and media type call for.

import { argumentPaths } from "../../../engine/definitions.js";
import type { MockResponse } from "../../../engine/generated/types.js";
import type { MockCase } from "../../../engine/mock-set.js";
import {
  allFields,
  bodyOf,
  type Field,
  fieldsOf,
  givenFields,
  leanRow,
  membersOf,
  placeholdersFor,
} from "./fields.js";
import type { Collection, Operation, Row } from "./find.js";

export type Refusal = (status: number, error: string) => MockResponse;

/** A case without its `find`. If it has no `respond`, it answers with the row. */
export type Change = Partial<MockCase> & { label: string };

const HAS_STEPS = { "$body[0].op": { isPresent: true } } as const;
const IS_MERGE_PATCH = { "$headers.content-type": { contains: "merge-patch" } } as const;

export function changesFor(collection: Collection, operation: Operation, refusal: Refusal): Change[] {
  const { table, keyField } = collection;
  const { method } = operation;
  const fields = fieldsOf(collection, operation).filter(({ name }) => name !== keyField);
  const { mediaTypes, names, isFreeForm } = bodyOf(operation);
  const otherTypes = mediaTypes.filter((type) => !/json-patch/i.test(type));
  const takesSteps =
    method === "PATCH" && (otherTypes.length < mediaTypes.length || listsSteps(operation, names));
  if (takesSteps && fields.length === 0 && mediaTypes.length === 1) return jsonPatch(table, refusal, {});

  const first = takesSteps ? jsonPatch(table, refusal, { when: HAS_STEPS }) : [];
  const storesWholeBody = isFreeForm || (takesSteps && names.includes("$body"));
  if (fields.length === 0 && !storesWholeBody) {
    // A POST or PUT may set something that no row shows, such as a secret. A PATCH would be ignored.
    if (method !== "PATCH" || names.length === 0) return [...first, { label: `Updates ${table}` }];
    const respond = refusal(501, "The starter does not know how this patch changes the row");
    return [...first, { label: "Refuses a patch of an unknown form", respond }];
  }
  if (method === "PUT") {
    const update = storesWholeBody ? replacingWithBody(collection) : replacing(fields);
    return [{ label: `Replaces in ${table}`, update }];
  }

  const plain = {
    label: `Updates ${table}`,
    update: storesWholeBody ? { "...": "{{$body}}" } : givenFields(fields),
  };
  const mergeTypes = otherTypes.filter((type) => /merge-patch/i.test(type));
  if (mergeTypes.length === 0) return [...first, plain];
  const merging = mergePatch(table, storesWholeBody ? undefined : fields, refusal);
  if (mergeTypes.length === otherTypes.length) return [...first, ...merging];
  return [...first, ...merging.map((change) => ({ ...change, when: IS_MERGE_PATCH })), plain];
}

/** Some services take a JSON Patch under the plain JSON media type. */
function listsSteps({ definition }: Operation, names: readonly string[]): boolean {
  return names.includes("$body") && argumentPaths(definition, 3).some(({ path }) => path === "$body[*].op");
}

function replacingWithBody(collection: Collection): Row {
  const lean = leanRow(collection);
  const { read, wrapper, firstRow } = collection;
  const names = [...membersOf(read.definition.outputSchema, wrapper).keys(), ...Object.keys(firstRow)];
  const dropped = names.filter((name) => !Object.hasOwn(lean, name)).map((name) => [name, null]);
  return { "...merge": Object.fromEntries(dropped), "...": "{{$body}}" };
}

/** The fields that the request could have given are dropped first. Those that only the service sets stay. */
function replacing(fields: readonly Field[]): Row {
  const optional = fields.filter(({ unset, argument }) => unset === undefined && !argument.required);
  const dropped = Object.fromEntries(optional.map(({ name }) => [name, null]));
  return { ...(optional.length > 0 && { "...merge": dropped }), ...allFields(fields) };
}

function jsonPatch(table: string, refusal: Refusal, condition: Partial<MockCase>): Change[] {
  return [
    { label: `Patches ${table}`, ...condition, update: { "...patch": "{{$body}}" } },
    {
      label: "Refuses a patch that cannot be applied",
      ...condition,
      respond: refusal(422, "The patch cannot be applied"),
    },
  ];
}

/** A null removes a field. A field that every row has becomes null instead if it may, and otherwise the patch is refused. */
function mergePatch(table: string, fields: readonly Field[] | undefined, refusal: Refusal): Change[] {
  const label = `Merges into ${table}`;
  if (!fields) return [{ label, update: { "...merge": "{{$body}}" } }];
  const refusals = fields
    .filter(({ isRequired, isNullable }) => isRequired && !isNullable)
    .map(({ name, argument }) => ({
      label: `Refuses to remove ${name}`,
      raw: {
        subset: argument.path.split(".").reduceRight<Row | null>((inner, key) => ({ [key]: inner }), null)!,
      },
      respond: refusal(422, `${name} cannot be removed`),
    }));
  const staying = fields.filter(({ isRequired, argument }) => isRequired && argument.type !== "object");
  const merged = placeholdersFor(fields.filter((field) => !staying.includes(field)));
  return [...refusals, { label, update: { "...merge": merged, ...givenFields(staying) } }];
}
