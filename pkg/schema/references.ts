// Finds what each `$ref` of a schema names. The library's own `dereference` will not do: it takes any `id`, even in
// an example, for a schema's address, it throws on a link to another file, and it needs all of an API's shared
// components up front.

import type { Schema } from "@cfworker/json-schema";
import { isObject } from "../base/objects.js";
import { keysOf, valueAt } from "../base/pointer.js";
import type { SharedSchemas } from "../engine/generated/wasm/toolmock.js";
import { respellKeywords } from "./dialects.js";

export type Target = Schema | boolean;

/** The address of a schema that has no `$id`. Nothing is ever fetched. */
const NO_ADDRESS = "https://schema.invalid/";
const DATA_KEYWORDS = /^(const|enum|default|examples?|dependentRequired)$/;
const MAPS_OF_SCHEMAS = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;

/** A few schemas that each name the next one twice would otherwise take years to check. */
const MAX_REFS_FOLLOWED = 100_000;
const MORE_REFS_PER_CHARACTER = 10;
const LONG_CHAIN = 64;
const LONGEST_LOOP = 16;

/**
 * Private copies of schemas, in which every `$ref` has been made absolute. One of these holds either a single schema,
 * or all the schemas that share the components of an API.
 */
export class LinkedSchemas {
  /** The table in which the library looks up a `$ref`. Each entry is a getter, so that the look-ups are counted. */
  readonly lookup: Record<string, Target> = {};
  #refsLeft = MAX_REFS_FOLLOWED;
  readonly #shared: SharedSchemas | undefined;
  /** Schemas by `$id` and by `$anchor`, and the target of each link that has been followed. */
  readonly #byAddress = new Map<string, Target>();
  readonly #flattened = new Map<string, Target>();

  constructor(shared: SharedSchemas | undefined) {
    this.#shared = shared;
  }

  /** Gives the copy of the schema in `text`. */
  add(text: string): Target {
    const root = JSON.parse(text) as Target;
    this.#byAddress.set(NO_ADDRESS, root);
    this.#link(root, NO_ADDRESS);
    return root;
  }

  /** Call this before each validation. `size` is the length of the value's JSON text. */
  renewBudget(size: number): void {
    this.#refsLeft = MAX_REFS_FOLLOWED + MORE_REFS_PER_CHARACTER * size;
  }

  /** The value of the keyword at an error's `keywordLocation`, which may pass through `$ref`s. */
  keywordAt(root: Target, location: string): unknown {
    return keysOf(decodeURIComponent(location)).reduce<unknown>((schema, key) => {
      const inner = valueAt(schema, [key]);
      return key === "$ref" && typeof inner === "string" ? this.#flattened.get(inner) : inner;
    }, root);
  }

  #link(schema: unknown, outerBase: string): void {
    if (Array.isArray(schema)) for (const item of schema) this.#link(item, outerBase);
    if (!isObject(schema)) return;
    respellKeywords(schema);
    const { $id, $anchor = schema["$dynamicAnchor"], $ref } = schema;
    const id = typeof $id === "string" ? absolute($id, outerBase) : undefined;
    // Draft 7 spells an anchor as an `$id` such as "#name", which does not change the base.
    const base = id?.split("#")[0] ?? outerBase;
    if (id) this.#byAddress.set(id, schema);
    if (typeof $anchor === "string") this.#byAddress.set(`${base}#${$anchor}`, schema);
    if (typeof $ref === "string") {
      const link = absolute($ref, base);
      schema["$ref"] = link;
      if (!(link in this.lookup)) Object.defineProperty(this.lookup, link, { get: () => this.#lookUp(link) });
    }
    for (const [keyword, inner] of Object.entries(schema)) {
      if (DATA_KEYWORDS.test(keyword)) continue;
      this.#link(MAPS_OF_SCHEMAS.test(keyword) && isObject(inner) ? Object.values(inner) : inner, base);
    }
  }

  #lookUp(link: string): Target {
    const target = this.#follow(link);
    if (!this.#flattened.has(link))
      this.#flattened.set(link, this.#withoutLongChain(this.#withoutLoops(target, [link])));
    return this.#flattened.get(link)!;
  }

  /** Throws for a link that leads nowhere or to another file, since nothing is known of what it allows. */
  #follow(link: string): Target {
    if (--this.#refsLeft < 0) throw new RangeError("its $refs take too long to follow");
    const target = this.#byAddress.get(link) ?? this.#followPointer(link);
    if (target === undefined) {
      const written = JSON.stringify(link.replace(NO_ADDRESS, ""));
      throw new Error(`its $ref ${written} does not point into the definitions. Bundle them into one file`);
    }
    this.#byAddress.set(link, target);
    return target;
  }

  #followPointer(link: string): Target | undefined {
    const [, address, fragment] = /^([^#]*)(#\/.*)$/s.exec(link) ?? [];
    if (!address || !fragment) return undefined;
    if (this.#shared) {
      const text = address === NO_ADDRESS ? this.#shared.target(fragment) : undefined;
      if (text === undefined) return undefined;
      const component = JSON.parse(text) as Target;
      this.#link(component, NO_ADDRESS);
      return component;
    }
    const resource = this.#byAddress.get(address);
    if (!isObject(resource)) return undefined;
    // zod leaves a % in a name as it is.
    const keys = keysOf(fragment.replace(/(%[\da-f]{2})+/gi, (escapes) => decodeURIComponent(escapes)));
    // Some generators give a part an `$id`, and still write its pointers from the root.
    return (valueAt(resource, keys) ?? valueAt(this.#byAddress.get(NO_ADDRESS), keys)) as Target | undefined;
  }

  /**
   * A schema may lead back to itself for the same value, as when `Pet` is one of `Cat` and `Dog`, and `Cat` is all of
   * `Pet` and more. The library would go round without end, so the way back is cut. `open` has the links that led here.
   */
  #withoutLoops(schema: Target, open: readonly string[]): Target {
    if (!isObject(schema) || open.length > LONGEST_LOOP) return schema;
    let result: Schema = schema;
    for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
      const parts = schema[keyword] ?? [];
      const cut = parts.map((part) => this.#withoutLoops(part, open));
      if (cut.some((part, index) => part !== parts[index])) result = { ...result, [keyword]: cut };
    }
    if (typeof schema.$ref !== "string") return result;
    const { $ref, allOf = [], ...own } = result;
    const target = this.#follow($ref!);
    const cut = open.includes($ref!) ? {} : this.#withoutLoops(target, [...open, $ref!]);
    return cut === target ? result : { ...own, allOf: [cut as Schema, ...allOf] };
  }

  /** The library recurses at each `allOf` and `$ref`, and would run out of stack. So a long chain becomes one list. */
  #withoutLongChain(start: Target): Target {
    const met = [start];
    const parts: Target[] = [];
    for (const part of met) {
      // These two keywords depend on the keywords beside them, so a schema that has one stays whole.
      if (typeof part !== "object" || "unevaluatedProperties" in part || "unevaluatedItems" in part) {
        parts.push(part);
        continue;
      }
      const { $ref, allOf = [], ...own } = part;
      parts.push(own);
      for (const inner of $ref === undefined ? allOf : [this.#follow($ref), ...allOf]) met.push(inner);
    }
    return parts.length > LONG_CHAIN ? { allOf: parts as Schema[] } : start;
  }
}

/** The fragment is kept as it was written, and an empty one is dropped. */
function absolute(link: string, base: string): string {
  const [address = "", ...fragment] = link.replace(/#$/, "").split("#");
  const resolved = address && URL.canParse(address, base) ? new URL(address, base).href : address || base;
  return [resolved, ...fragment].join("#");
}
