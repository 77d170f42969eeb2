// The JSON Schemas and TypeScript types of the Rust types.

import { isDeepStrictEqual } from "node:util";
import { compile } from "json-schema-to-typescript";
import { capture, fail } from "../lib/shell.mjs";

/**
 * @typedef {object} Node
 * @property {string} [$ref]
 * @property {string} [description]
 * @property {string | string[]} [type]
 * @property {Node} [items]
 * @property {Node[]} [prefixItems]
 * @property {Record<string, Node>} [properties]
 * @property {string[]} [required]
 */
/** @typedef {Node & { title?: string, $schema?: string, $defs?: Record<string, Node> }} Schema */

const banner = "// Generated from the Rust types by `npm run generate`. Do not edit.";

/**
 * Every named type of the schemas, their titled roots included.
 * @param {Schema[]} schemas
 */
function namedTypes(schemas) {
  /** @type {Record<string, Node>} */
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
 * @param {Node | null} node
 */
function referByName(_key, node) {
  // The generator also reads a schema that only has a description as an object, and knows only draft 7's tuples.
  if (typeof node?.description === "string" && Object.keys(node).length === 1)
    return { ...node, tsType: "unknown" };
  if (node?.prefixItems) return { ...node, items: node.prefixItems };
  if (typeof node?.$ref !== "string") return node;
  return { tsType: typeName(node), description: node.description };
}

/**
 * The TypeScript for a schema of names, primitives and lists. Its lists are read-only.
 * @param {Node} node
 * @returns {string}
 */
function typeName({ $ref, type = "unknown", items = {} }) {
  if ($ref) return $ref.replace("#/$defs/", "");
  return [type]
    .flat()
    .map((name) => (name === "array" ? `readonly (${typeName(items)})[]` : name))
    .join(" | ");
}

/**
 * A part of what users write. A list there may be read-only, and an optional field may be `undefined`.
 * @param {string} key
 * @param {Node | null} node
 */
function asWritten(key, node) {
  if (node?.type?.includes?.("array")) return { tsType: typeName(node), description: node.description };
  // Each field of an object of comparisons is a demand, and `undefined` is refused there.
  if (node?.type !== "object" || !node.properties || "minProperties" in node) return referByName(key, node);
  const fields = Object.entries(node.properties).map(([name, field]) => {
    if (node.required?.includes(name)) return [name, field];
    return [name, { description: field.description, anyOf: [field, { tsType: "undefined" }] }];
  });
  return { ...node, properties: Object.fromEntries(fields) };
}

/**
 * What a type takes in TypeScript besides its schema.
 * @type {Record<string, string>}
 */
const BEYOND_SCHEMA = {
  Respond: "ResponseFunction",
  // An interface has no index signature, so only `object` takes rows of the user's own types.
  TableRow: "object",
  // The engine ignores letter case and separators. Plain `string` would also let a misspelled name through.
  ComparisonName: 'Uppercase<Comparison> | `${string}${" " | "_" | "-"}${string}`',
};

/** These may hold a `ResponseFunction`, whose own type is built on the other generated types, so they have a file apart. */
const WITH_FUNCTIONS = ["MockCase", "MockSet", "MockTool", "Respond", "Scenario", "ScenarioStep"];

/**
 * @param {string[]} names
 * @param {Record<string, Node>} types
 * @param {Record<string, Node>} written The types that users write.
 */
async function declarationsOf(names, types, written) {
  const declarations = [];
  for (const name of names) {
    const tsType = BEYOND_SCHEMA[name];
    const type = tsType
      ? { description: types[name]?.description, anyOf: [types[name], { tsType }] }
      : types[name];
    const schema = JSON.parse(JSON.stringify(type, written[name] ? asWritten : referByName));
    const options = { bannerComment: "", additionalProperties: false, style: { printWidth: 110 } };
    declarations.push(await compile({ ...schema, title: name }, name, options));
  }
  return declarations.join("\n");
}

/**
 * @param {Schema[]} files The schemas of the files that users write.
 * @param {Schema} results
 */
async function typescriptOf(files, results) {
  const types = namedTypes([...files, results]);
  const written = namedTypes(files);
  const plain = Object.keys(types)
    .filter((name) => !WITH_FUNCTIONS.includes(name))
    .toSorted();
  const sets = await declarationsOf(WITH_FUNCTIONS, types, written);
  const used = plain.filter((name) => new RegExp(`\\b${name}\\b`).test(sets));
  const imports = [
    'import type { ResponseFunction } from "./functions.js";',
    `import type {\n${used.map((name) => `  ${name},\n`).join("")}} from "./generated/types.js";`,
  ];
  return {
    "pkg/engine/generated/types.ts": `${banner}\n\n${await declarationsOf(plain, types, written)}`,
    "pkg/engine/mock-set.ts": `${banner}\n\n${imports.join("\n")}\n\n${sets}`,
  };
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
    ...(await typescriptOf([set, scenario], results)),
  };
}
