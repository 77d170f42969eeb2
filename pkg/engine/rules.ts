// The engine's small rules, for code that needs one outside a call. Each has its one copy in Rust.

import type { ComparisonFacts, EngineLimits, OutgoingRequest, RouteParts } from "./generated/types.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

let knownLimits: EngineLimits | undefined;

/** This is a function and not a constant, so that importing the package does not start the wasm. */
export function limits(): EngineLimits {
  return (knownLimits ??= wasm().limits() as EngineLimits);
}

/** A key, a position in a list, or null for any position. */
export type PathStep = string | number | null;

/** Spells a path as a set does, such as `legs[0].from`, `legs[*]` or `meta["x.y"]`. */
export function spellPath(steps: readonly PathStep[]): string {
  return callEngine(() => wasm().spell_path(steps));
}

/** The steps of a path. Text that is no path is one key. */
export function pathSteps(path: string): PathStep[] {
  return wasm().path_steps(path);
}

/** The comparison that a spelling such as "gte", ">=" or "Is Not" stands for. Undefined if there is none. */
export function readComparison(spelling: string): ComparisonFacts | undefined {
  return wasm().read_comparison(spelling);
}

/** The path of the argument that `text` stands for, if `text` is one placeholder and nothing else. */
export function placeholderArgument(text: string): string | undefined {
  return wasm().placeholder_argument(text);
}

/** Takes apart a tool's `request`. Throws `bad-value` for one that no set could hold. */
export function splitRoute(route: string): RouteParts {
  return callEngine(() => wasm().split_route(route));
}

export interface RequestLayout {
  /** For a method with a body: the arguments that go in the query instead. */
  query?: readonly string[] | undefined;
  /** Sends the body as a form, not as JSON. */
  form?: boolean | undefined;
  /** Sends the body as XML or in parts, whatever the input schema prefers. */
  mediaType?: string | undefined;
  /** The tool's input schema. A schema from an OpenAPI document also says how each argument is encoded. */
  inputSchema?: object | undefined;
}

/** The request that the engine would route to the tool with these arguments. Throws `bad-value`. */
export function outgoingRequest(route: string, args: string, layout: RequestLayout): OutgoingRequest {
  const { query = [], form = false, mediaType } = layout;
  const inputSchema = JSON.stringify({
    ...layout.inputSchema,
    ...(mediaType && { "x-media-type": mediaType }),
  });
  return callEngine(() => wasm().build_request(route, args, { query, form, inputSchema }));
}

/** Undefined for text that is no GraphQL document with an operation. */
export function graphQlOperations(document: string): { name?: string; isQuery: boolean }[] | undefined {
  return wasm().graphql_operations(document);
}

/** What is known about whether a tool or a request only reads. */
export interface ReadOnlyClaims {
  /** The `readOnly` of its definition. */
  defined?: boolean | undefined;
  /** The `readOnlyHint` of its MCP server. */
  hinted?: boolean | undefined;
  /** Its HTTP method, in capitals. */
  method?: string | undefined;
}

/** Whether a call may change something. For a tool that the mocks know, ask `engine.mayWrite`. */
export function mayWrite({ defined, hinted, method }: ReadOnlyClaims): boolean {
  return wasm().may_write(defined, hinted, method);
}

/** The known name that `name` most likely stands for, if any is close. Never `name` itself. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  return wasm().nearest_name(name, [...known]);
}

/**
 * Whether a JSON Schema `pattern` is found in `text`, in time linear in the text. Undefined when the engine cannot
 * tell: for look-around, back-references and `\p{...}`, and past its limits on a pattern's size and work.
 */
export function schemaPatternMatches(pattern: string, text: string): boolean | undefined {
  return wasm().schema_pattern_matches(pattern, text);
}
