// The JSON Schemas and TypeScript types of the Rust types.

import { isDeepStrictEqual } from "node:util";
import { compile } from "json-schema-to-typescript";
import { capture, fail } from "../lib/shell.mjs";

/** @typedef {{ title?: string, $schema?: string, $defs?: Record<string, object> }} Schema */

const banner = "// Generated from the Rust types by `npm run generate`. Do not edit.";

/**
 * Every named type of the schemas, their titled roots included.
 * @param {Schema[]} schemas
 */
function namedTypes(schemas) {
  /** @type {Record<string, object>} */
  const types = {};
  for (const { $schema: _, $defs, title, ...top } of schemas) {
    for (const [name, type] of Object.entries($defs ?? {})) {
      if (types[name] && !isDeepStrictEqual(types[name], type))
        fail(`Two different types are named ${name}.`);
      types[name] = type;
    }
    if (title && !schemas.some((schema) => schema.$defs?.[title])) types[title] = top;
  }
  return types;
}

/**
 * The generator copies a type (as `Name1`) wherever a `$ref` to it has siblings, such as a description,
 * so references are handed over as plain names.
 * @param {string} _key
 * @param {{ $ref?: unknown, description?: string, prefixItems?: object[], minItems?: number } | null} node
 */
function referByName(_key, node) {
  // It also reads a schema that only has a description as an object, and knows tuples only as draft 7 has them.
  if (typeof node?.description === "string" && Object.keys(node).length === 1)
    return { ...node, tsType: "unknown" };
  if (node?.prefixItems) return { ...node, items: node.prefixItems };
  // A least length would become a tuple type, which no plain array fits.
  if (node?.minItems) return { ...node, minItems: 0 };
  if (typeof node?.$ref !== "string") return node;
  return { tsType: node.$ref.replace("#/$defs/", ""), description: node.description };
}

/**
 * Programs read a `MockSet`, so its fields keep the types that they were released with, although the schema takes
 * more. The `…Input` types in pkg/engine/set-inputs.ts are as wide as the schema.
 * @type {Record<string, Record<string, string>>}
 */
const RELEASED_TYPES = {
  MockCase: { when: "Condition[]" },
  MockResponse: { template: "boolean", headers: "{ [k: string]: string }" },
};

/**
 * @param {string} name
 * @param {{ properties?: Record<string, { description?: string }> }} type
 */
function asReleased(name, type) {
  const narrowed = Object.entries(RELEASED_TYPES[name] ?? {}).map(([field, tsType]) => [
    field,
    { tsType, description: type.properties?.[field]?.description },
  ]);
  return narrowed.length > 0
    ? { ...type, properties: { ...type.properties, ...Object.fromEntries(narrowed) } }
    : type;
}

/** @param {Schema[]} schemas */
async function typescriptOf(schemas) {
  const declarations = [];
  for (const [name, type] of Object.entries(namedTypes(schemas)).toSorted(([a], [b]) => (a < b ? -1 : 1))) {
    const options = { bannerComment: "", additionalProperties: false, style: { printWidth: 110 } };
    const schema = JSON.parse(JSON.stringify({ ...asReleased(name, type), title: name }, referByName));
    declarations.push(await compile(schema, name, options));
  }
  return [`${banner}\n`, ...declarations].join("\n");
}

export async function generateTypes() {
  /** @type {{ set: Schema, scenario: Schema, results: Schema }} */
  const { set, scenario, results } = JSON.parse(
    capture("cargo", [
      "run",
      "--quiet",
      "--locked",
      "--package=toolmock-wasm",
      "--example",
      "schemas",
      "--features",
      "schema",
    ]),
  );
  return {
    "schema/set.schema.json": `${JSON.stringify(set, null, 2)}\n`,
    "schema/scenario.schema.json": `${JSON.stringify(scenario, null, 2)}\n`,
    "pkg/engine/generated/types.ts": await typescriptOf([set, scenario, results]),
  };
}
