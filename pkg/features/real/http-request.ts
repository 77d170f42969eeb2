// Turns a tool's route and arguments back into the request that the engine would route to it.

import { unusable } from "../../base/errors.js";
import { compact, readSpans, type Span, stringOf } from "../../engine/spans.js";

export interface RequestOptions {
  /** Replaces the route's origin. Its path, if it has one, goes before the route's. */
  baseUrl?: string | undefined;
  /** For a method with a body: the arguments that go in the query instead. */
  query?: readonly string[] | undefined;
  /** Sends the body as a form, not as JSON. */
  form?: boolean | undefined;
}

export interface BuiltRequest {
  method: string;
  url: URL;
  body?: string;
  contentType?: string;
}

export const METHODS_WITHOUT_BODY: readonly string[] = ["GET", "HEAD", "DELETE", "OPTIONS"];

export function splitRoute(route: string): { method: string; origin: string | undefined; path: string } {
  const [, method = "", origin, path = ""] = /^\s*(\S+)\s+(https?:\/\/[^/\s]+)?(\S*)/i.exec(route) ?? [];
  return { method: method.toUpperCase(), origin, path };
}

export function buildRequest(route: string, args: string, options: RequestOptions): BuiltRequest {
  const { method, origin, path } = splitRoute(route);
  const object = readSpans(args.trim() || "{}");
  if (object?.kind !== "object") throw unusable("the arguments are not a JSON object");
  const values = new Map(object.children.map((child) => [child.name ?? "", child]));
  const rest = new Map(values);
  const filledPath = path.replace(/\{([^}]+)\}/g, (_whole, name: string) => {
    rest.delete(name);
    return pathSegment(name, values.get(name));
  });
  const base = options.baseUrl ?? origin;
  if (base === undefined) throw unusable(`"${route}" names no host, so it needs a base URL`);
  const url = new URL(baseOf(base) + filledPath);
  const hasBody = !METHODS_WITHOUT_BODY.includes(method);
  const inQuery = ({ name = "" }: Span) => !hasBody || options.query?.includes(name);
  url.search = fields([...rest.values()].filter(inQuery));
  const inBody = [...rest.values()].filter((value) => !inQuery(value));
  if (!hasBody) return { method, url };
  if (options.form)
    return { method, url, body: fields(inBody), contentType: "application/x-www-form-urlencoded" };
  return { method, url, body: compact({ ...object, children: inBody }), contentType: "application/json" };
}

export function baseOf(base: string): string {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw unusable("the base URL must start with http:// or https://, and have no user, password or query");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function pathSegment(name: string, value: Span | undefined): string {
  const text = value && value.kind !== "null" ? textOf(value) : "";
  if (text === "") throw unusable(`the path needs the argument ${JSON.stringify(name)}`);
  // A URL resolves these even when they are encoded, and the call would reach another route.
  if (text === "." || text === "..")
    throw unusable(`the argument ${JSON.stringify(name)} cannot be "${text}"`);
  return new URLSearchParams({ "": text }).toString().slice(1).replaceAll("+", "%20");
}

/** A list repeats its name, and null is left out. */
function fields(values: Span[]): string {
  const pairs = values.flatMap((value) =>
    (value.kind === "array" ? value.children : [value])
      .filter(({ kind }) => kind !== "null")
      .map((item) => [value.name ?? "", textOf(item)]),
  );
  return new URLSearchParams(pairs).toString();
}

function textOf(value: Span): string {
  return stringOf(value) ?? compact(value);
}
