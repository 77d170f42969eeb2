// The schemas of a large OpenAPI document. A copy of all that it refers to in each tool would fill gigabytes, so a
// tool's `$defs` are made when they are first read, of objects that all the tools share. Checks and samples do not
// read them at all.

import { toJsonText } from "../base/json-text.js";
import type { SharedSchemas } from "./generated/wasm/toolmock.js";

export type JsonSchema = Record<string, unknown>;

/** The components of one document, with those that have been parsed so far. */
interface Components {
  shared: SharedSchemas;
  parsed: Map<string, unknown>;
}

/** The components that have been met while reading one list of definitions, by their `id`. */
export type KnownComponents = Map<number, Components>;

export const SCHEMA_FIELDS = ["inputSchema", "outputSchema", "contentSchema", "headersSchema"] as const;

/** The key is the getter of a schema's `$defs`, so a schema whose `$defs` were replaced is an ordinary schema again. */
const componentsByGetter = new WeakMap<object, Components>();

function componentsOf(schema: unknown): Components | undefined {
  const getter = Object.getOwnPropertyDescriptor(Object(schema), "$defs")?.get;
  return getter && componentsByGetter.get(getter);
}

/** The `$defs` that the JSON `text` needs. */
function defsFor(text: string, { shared, parsed }: Components): object {
  const names = shared.needed_by(text) as string[];
  for (const name of names)
    if (!parsed.has(name)) parsed.set(name, JSON.parse(shared.target(`#/$defs/${name}`)!));
  return Object.fromEntries(names.map((name) => [name, parsed.get(name)]));
}

function withoutDefs(schema: object): JsonSchema {
  const keys = Object.keys(schema).filter((key) => key !== "$defs");
  return Object.fromEntries(keys.map((key) => [key, (schema as JsonSchema)[key]]));
}

/** Parses a schema from the engine, and gives it `$defs` if it refers to `shared`. */
export function parseSchema(
  text: string,
  shared?: SharedSchemas,
  known: KnownComponents = new Map(),
): JsonSchema {
  const schema = JSON.parse(text) as JsonSchema;
  if (!shared || !text.includes('"#/$defs/')) return schema;
  const components = known.get(shared.id()) ?? { shared, parsed: new Map() };
  known.set(shared.id(), components);
  let defs: object | undefined;
  const get = () => (defs ??= defsFor(text, components));
  componentsByGetter.set(get, components);
  return Object.defineProperty(schema, "$defs", {
    enumerable: true,
    configurable: true,
    get,
    set(value) {
      Object.defineProperty(schema, "$defs", { value, writable: true });
    },
  });
}

/** A schema as JSON text. Shared `$defs` are left out of the text, and are reached through `shared`. */
export function schemaParts(schema: object): { text: string; shared?: SharedSchemas } {
  const shared = componentsOf(schema)?.shared;
  return { text: toJsonText(shared ? withoutDefs(schema) : schema, "The schema"), ...(shared && { shared }) };
}

/**
 * A list of tools on its way back to the engine. Their shared `$defs` go once, as `sharedSchemas` in a last item, and
 * each schema has the number of its own in their place. Any other input is given back.
 */
export function withSharedSchemasOnce(tools: unknown): unknown {
  if (!Array.isArray(tools)) return tools;
  const groups = new Map<Components, { number: number; schemas: object[] }>();
  const list = tools.map((given: JsonSchema | undefined) => {
    let tool = given;
    for (const field of SCHEMA_FIELDS) {
      const components = componentsOf(given?.[field]);
      if (!components) continue;
      const group = groups.get(components) ?? { number: groups.size, schemas: [] };
      const schema = { ...withoutDefs(given![field] as object), $defs: group.number };
      groups.set(components, group);
      group.schemas.push(schema);
      tool = { ...tool, [field]: schema };
    }
    return tool;
  });
  if (groups.size === 0) return tools;
  const sharedSchemas = Array.from(groups, ([components, { schemas }]) =>
    defsFor(toJsonText(schemas, "The schemas"), components),
  );
  return [...list, { sharedSchemas }];
}
