// The schemas of a large OpenAPI document. A copy of all that it refers to in each tool would fill gigabytes, so a
// tool's `$defs` are made when they are first read, of objects that all the tools share. Checks and samples do not
// read them at all.

import { toJsonText } from "../base/json-text.js";
import type { SharedSchemas } from "./generated/wasm/toolmock.js";

export type JsonSchema = Record<string, unknown>;

/** The components that one call has met, by their `id`. */
export type KnownComponents = Map<number, { shared: SharedSchemas; parsed: Map<string, unknown> }>;

/** By the getter of a schema's `$defs`, so that a schema whose `$defs` were replaced is an ordinary one again. */
const sharedByGetter = new WeakMap<object, SharedSchemas>();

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
  const { parsed } = components;
  function component(name: string): [string, unknown] {
    if (!parsed.has(name)) parsed.set(name, JSON.parse(components.shared.target(`#/$defs/${name}`)!));
    return [name, parsed.get(name)];
  }
  let defs: object | undefined;
  const get = () =>
    (defs ??= Object.fromEntries((components.shared.needed_by(text) as string[]).map(component)));
  sharedByGetter.set(get, components.shared);
  return Object.defineProperty(schema, "$defs", {
    enumerable: true,
    configurable: true,
    get,
    set(value) {
      Object.defineProperty(schema, "$defs", { value, writable: true });
    },
  });
}

/** A schema as JSON. Where its `$defs` are shared, they are left out, and `shared` has them. */
export function schemaParts(schema: object): { text: string; shared?: SharedSchemas } {
  const getter = Object.getOwnPropertyDescriptor(Object(schema), "$defs")?.get;
  const shared = getter && sharedByGetter.get(getter);
  if (!shared) return { text: toJsonText(schema, "The schema") };
  const own = Object.keys(schema).flatMap((key) =>
    key === "$defs" ? [] : [[key, (schema as JsonSchema)[key]]],
  );
  return { text: toJsonText(Object.fromEntries(own), "The schema"), shared };
}
