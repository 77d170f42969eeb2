// Conditions on what an HTTP request held beside its arguments, so that requests which differed stay apart.

import type { Condition, TextRequest } from "../../engine/generated/types.js";
import { callIdentity } from "../../engine/json-editing.js";
import { type RequestLayout, methodHasBody, spellPath } from "../../engine/rules.js";
import { compact, member, readSpans, scalars, type Span, stringOf } from "../../engine/spans.js";
import { REDACTED, type Redactor } from "../../redact/redactor.js";
import { unrouted } from "../transcripts/unrouted.js";
import { type Place, placeOf } from "./clean.js";
import type { Check } from "./matcher.js";
import type { RecordedCall } from "./recorded-call.js";

export interface RequestMatch {
  when: Check[];
  /** What else the request held, which no condition can ask for. */
  unmatched: string;
  /** Credentials that a condition would have held. */
  removed: { place: Place; value: string }[];
}

/** A request's body, as the engine reads it. */
interface Body {
  /** The arguments that it gave. Nothing when it was malformed. */
  fields: Span | undefined;
  /** True for one that gave none, being a list, plain text or bytes. */
  isOpaque: boolean;
}

/** They choose the answer, though no `Vary` names them. The last stands for a body that is not text. */
const ALWAYS_VARYING = ["range", "if-match", "if-none-match", "if-modified-since", "toolmock-bytes"];
/** Clients add these by themselves, so another client would miss a case that asked for them. */
const CLIENTS_OWN = /^(user-agent|origin|referer|host|x-requested-with|(sec|access-control)-.*)$/;
const WILDCARDS = ["*", "*/*"];

/** Reading a body takes an engine of its own, and a recorder that saves after every call would do it each time. */
const bodies = new WeakMap<TextRequest, Body>();

/** For one tool. What its cases must ask for depends on all of its calls. */
export class RequestConditions {
  readonly #redactor: Redactor;
  readonly #ignored: Set<string>;
  readonly #hasBodies: boolean;
  readonly #inPath: Set<string>;
  /** For each header that chooses the answer: whether the calls differ in it. */
  readonly #varying = new Map<string, boolean>();
  /** Fields whose name is also that of one in the query or the path, which hides them. */
  readonly #hidden: [part: "$body" | "$query", name: string][] = [];

  constructor(calls: readonly RecordedCall[], ignored: readonly string[], redactor: Redactor) {
    this.#redactor = redactor;
    this.#ignored = new Set(ignored);
    const requests = calls.flatMap(({ request }) => request ?? []);
    this.#hasBodies = requests.some(({ body }) => body !== "");

    const named = calls.flatMap(({ result }) =>
      String(result.headers?.vary ?? "")
        .toLowerCase()
        .split(/\s*,\s*/),
    );
    for (const name of new Set([...named.filter((one) => /^\w/.test(one)), ...ALWAYS_VARYING])) {
      const values = new Set(requests.map((request) => headerOf(request, name)));
      // A body is stored unpacked, whatever encoding was asked for.
      if (name !== "accept-encoding") this.#varying.set(name, values.size > 1);
    }

    const inPath = (this.#inPath = new Set(pathNames(calls[0]?.about)));
    const inQuery = new Set(requests.flatMap(queryNames));
    const inBody = new Set(
      requests.flatMap((request) => bodyOf(request).fields?.children.map(({ name }) => name ?? "") ?? []),
    );
    for (const name of inBody) if (inQuery.has(name) || inPath.has(name)) this.#hidden.push(["$body", name]);
    for (const name of inQuery) if (inPath.has(name)) this.#hidden.push(["$query", name]);
  }

  /** `args` are those that the request gave its tool. */
  of(request: TextRequest, args: string): RequestMatch {
    const match: RequestMatch = { when: [], unmatched: "", removed: [] };
    const { fields, isOpaque } = bodyOf(request);
    // No condition holds for a malformed body, and then the arguments leave out the path and the query.
    if (!fields) return { ...match, unmatched: this.#redactor.clean(request.url) };
    if (isOpaque && this.#isShownBy(args, request)) match.unmatched += this.#bareXml(request);
    else if (isOpaque) this.#matchBody(request, match);
    // A list or a text gives no arguments either, so a case for no body has to say so.
    else if (fields.children.length === 0 && (this.#hasBodies || methodHasBody(request.method)))
      match.when.push({ arg: "$body", op: "isEmpty" });
    if (mediaTypeOf(request).startsWith("multipart/"))
      match.unmatched += request.body.match(/; filename="[^"\r\n]*"/g)?.join() ?? "";

    for (const [part, name] of this.#hidden.filter(([, name]) => !this.#ignored.has(name))) {
      const value = part === "$body" ? member(fields, name) : member(queryOf(request), name);
      match.unmatched += this.#matchValue([part, name], value, match);
    }
    for (const [name, differs] of this.#varying) {
      const value = headerOf(request, name);
      const steps: [string, string] = ["$headers", name];
      const arg = spellPath(steps);
      if (this.#ignored.has(arg) || (!differs && CLIENTS_OWN.test(name))) continue;
      if (differs || (value !== undefined && !WILDCARDS.includes(value)))
        this.#matchValue(steps, value === undefined ? value : readSpans(JSON.stringify(value)), match);
      // A service may pass over a range or a precondition, so its whole answer is right for those too.
      else if (!ALWAYS_VARYING.includes(name) && !this.#redactor.isCredential(name))
        match.when.push(unchosen(arg));
    }
    return { ...match, when: match.when.filter(({ arg = "" }) => !this.#ignored.has(arg)) };
  }

  /** Whether definitions made arguments of all of an XML or multipart body. Its layout then does not count. */
  #isShownBy(args: string, request: TextRequest): boolean {
    const mediaType = mediaTypeOf(request);
    const names = readSpans(args)?.children.map(({ name }) => name ?? "") ?? [];
    if (mediaType.startsWith("multipart/")) return names.includes("$body");
    const inUrl = new Set([...this.#inPath, ...queryNames(request).map((name) => name.split("[")[0])]);
    return mediaType.endsWith("xml") && names.some((name) => !inUrl.has(name.split("[")[0]));
  }

  /** XML without its layout. Its arguments may lack some of it, such as a field that the query hides. */
  #bareXml(request: TextRequest): string {
    // What is ignored cannot be taken out of the text.
    if (this.#ignored.size > 0 || !mediaTypeOf(request).endsWith("xml")) return "";
    return this.#redactor.clean(request.body).replace(/^\s*<\?xml[^>]*>\s*|(?<=>)\s+(?=<|$)/g, "");
  }

  /** Gives the value's JSON, if it is matched. */
  #matchValue(steps: [string, string], value: Span | undefined, { when, removed }: RequestMatch): string {
    const arg = spellPath(steps);
    if (!value || value.kind === "null") when.push({ arg, op: "isMissing" });
    else if (this.#redactor.find(`{${JSON.stringify(steps[1])}:${value.source}}`).length === 0)
      when.push(is(arg, value));
    else removed.push({ place: placeOf("arguments", steps), value: value.source });
    return when.at(-1)?.arg === arg && value && !this.#ignored.has(arg) ? compact(value) : "";
  }

  #matchBody({ body, ...request }: TextRequest, match: RequestMatch): void {
    const isLabelled = /json/i.test(headerOf(request, "content-type") ?? "");
    const clean = this.#redactor.clean(body);
    const json = isLabelled || /^\s*\[/.test(body) ? readSpans(clean) : undefined;
    if (!this.#ignored.has("$body")) match.unmatched += json ? callIdentity(`{"":${clean}}`) : clean;
    if (clean === body) {
      match.when.push(json ? is("$body", json) : { arg: "$body", op: "is", value: body, matchCase: true });
      return;
    }
    match.removed.push({ place: placeOf("arguments", ["$body"]), value: body });
    if (json) {
      for (const [value, steps] of scalars(json))
        if (!value.source.includes(REDACTED)) match.when.push(is(spellPath(["$body", ...steps]), value));
      return;
    }
    const pieces = clean.split(REDACTED);
    for (const [index, value] of pieces.entries()) {
      const op = index === 0 ? "startsWith" : index === pieces.length - 1 ? "endsWith" : "contains";
      if (value !== "") match.when.push({ arg: "$body", op, value, matchCase: true });
    }
  }
}

/** For a header that was left to the client. Some then send a wildcard, and some nothing. */
function unchosen(arg: string): Check {
  return {
    anyOf: [
      { arg, op: "isMissing" },
      { arg, op: "isOneOf", value: WILDCARDS },
    ],
  };
}

/** The value goes in as text, which keeps every digit of its numbers. */
function is(arg: string, value: Span): Condition {
  if (value.kind === "null") return { arg, op: "isMissing" };
  return { arg, op: "is", value: stringOf(value) ?? compact(value), matchCase: true };
}

function bodyOf(request: TextRequest): Body {
  let body = bodies.get(request);
  if (!body) {
    const read = readSpans(request.body === "" ? "{}" : unrouted({ ...request, url: "/" }).args);
    const fields = read?.kind === "object" ? read : undefined;
    body = { fields, isOpaque: fields?.children.length === 0 && !/^\s*(\{\s*\}\s*)?$/.test(request.body) };
    bodies.set(request, body);
  }
  return body;
}

function queryOf(request: TextRequest): Span | undefined {
  return readSpans(unrouted({ ...request, body: "" }).args);
}

export function pathNames(about: RecordedCall["about"]): string[] {
  return about?.request?.match(/(?<=\{)[^}]+/g) ?? [];
}

export function queryNames({ url }: TextRequest): string[] {
  return [...new Set(new URL(url, "path:/").searchParams.keys())];
}

function headerOf({ headers }: Pick<TextRequest, "headers">, header: string): string | undefined {
  const values = headers.flatMap(({ name, value }) => (name === header ? value : []));
  return values.length > 0 ? values.join(", ") : undefined;
}

function mediaTypeOf(request: TextRequest): string {
  return (headerOf(request, "content-type") ?? "").split(";")[0]!.trim().toLowerCase();
}

/** How `drift` must send the request again, where that is not the usual way. */
export function requestLayout(request: TextRequest, redactor: Redactor): RequestLayout | undefined {
  // A key may stand in a query as a name with no value.
  const query = queryNames(request).map((name) => redactor.clean(name));
  // Some clients label JSON as a form.
  const mediaType = /^\s*[[{]/.test(request.body) ? "" : mediaTypeOf(request);
  const layout = {
    ...(query.length > 0 && { query }),
    ...(mediaType.endsWith("form-urlencoded") && { form: true }),
    ...(/^multipart\/|xml$/.test(mediaType) && { mediaType }),
  };
  return methodHasBody(request.method) && Object.keys(layout).length > 0 ? layout : undefined;
}
