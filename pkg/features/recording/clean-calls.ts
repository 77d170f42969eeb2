// Removes the credentials from recorded calls, which gives the shape that the engine makes cases from.

import type { CleanCall, CleanRequest, MockResponse, TextRequest } from "../../engine/generated/types.js";
import { type Cut, REDACTED, Redactor, withoutCuts } from "../../redact/redactor.js";
import { notAnAnswer } from "../real/not-an-answer.js";
import { cleanResponse, exactResponse, type Place, placeOf, responseText } from "./clean.js";
import { withRequestId } from "./json-rpc.js";
import { type RecordOptions, Redactions } from "./options.js";
import { isKeyRefused, passingFailure, statusOf } from "./passing-failure.js";
import type { RecordedCall } from "./recorded-call.js";

/** A call of a run, as it crosses into the engine. */
export type RunCall = CleanCall & { run: number };

interface Cleaned {
  call: RunCall;
  removed: Place[];
  /** How many values the redactor knew when it began. If it knows more now, the call may hold one of them. */
  known: number;
}

/** A path's parameter that stands for a credential. */
const PATH_SECRET = /^secret_\d+$/;

/** A value that one call shows to be a credential is removed from all the calls that this has been given. */
export class CallCleaner {
  readonly redactor: Redactor;
  readonly #options: RecordOptions;
  readonly #plainNumbers: boolean;
  readonly #cleaned = new WeakMap<RecordedCall, Cleaned>();
  readonly #credentialNumbers = new Map<string, number>();

  /** With `plainNumbers`, each response can go through `JSON.parse` and lose nothing. */
  constructor(options: RecordOptions, plainNumbers: boolean) {
    this.redactor = new Redactor(options);
    this.#options = options;
    this.#plainNumbers = plainNumbers;
  }

  clean(call: RecordedCall): RunCall {
    return this.#current(call).call;
  }

  cleanAll(calls: readonly RecordedCall[]): { calls: RunCall[]; redactions: Redactions } {
    // The first pass finds every credential, so that the second removes each from the calls before it was named.
    for (const call of calls) if (!this.#cleaned.has(call)) this.#current(call);
    const cleaned = calls.map((call) => this.#current(call));
    const redactions = new Redactions();
    for (const { call, removed } of cleaned) if (call.response) redactions.add(call.tool, removed);
    return { calls: cleaned.map(({ call }) => call), redactions };
  }

  #current(call: RecordedCall): Cleaned {
    let cleaned = this.#cleaned.get(call);
    const known = this.redactor.knownCount;
    if (cleaned?.known !== known) {
      cleaned = { ...this.#withoutCredentials(withoutSecretPath(call, this.redactor)), known };
      this.#cleaned.set(call, cleaned);
    }
    return cleaned;
  }

  #withoutCredentials({ result, request, ...call }: RecordedCall): Omit<Cleaned, "known"> {
    const { redactor } = this;
    const { ignore = [], at = call.at, from = call.from } = this.#options;
    const secrets: string[] = [];
    const cut = (text: string, cuts: Cut[]) => {
      for (const { range, isWhole } of cuts) secrets.push((isWhole ? "=" : "~") + text.slice(...range));
      return withoutCuts(text, cuts, ({ isWhole, isNumber }) =>
        isWhole && isNumber ? `"${REDACTED}"` : REDACTED,
      );
    };
    const cleanRequest = request && {
      method: request.method,
      headers: cleanHeaders(request, redactor, secrets),
      url: redactor.clean(request.url),
      body: cut(request.body, redactor.find(request.body)),
    };
    const cuts = redactor.find(call.args, secretNames(call.route, request, redactor));
    const args = cut(call.args, cuts);
    const stored = result && cleanResponse(result, redactor, call.tool);
    const ignoresId = ignore.includes("id") || ignore.includes(`${call.tool}:id`);
    const response = stored && ignoresId ? withRequestId(stored.response, args) : stored?.response;
    return {
      call: {
        ...call,
        args,
        request: cleanRequest,
        response: response && responseText(response, this.#plainNumbers),
        failure: result && failureOf(result),
        notFound: result && [404, 410].includes(statusOf(result)),
        credentials: this.#numberOf(secrets.join("\n")),
        hasWideGap: secrets.some((secret) => /^~.*[\s&"']/s.test(secret)),
        at: typeof at === "object" ? at.toISOString() : at,
        from: redactor.clean(from),
      },
      removed: [...cuts.map(({ steps }) => placeOf("arguments", steps)), ...(stored?.removed ?? [])],
    };
  }

  #numberOf(credentials: string): number {
    const numbers = this.#credentialNumbers;
    if (!numbers.has(credentials)) numbers.set(credentials, numbers.size);
    return numbers.get(credentials) as number;
  }
}

/** Adds the credentials that say who is calling to `secrets`. Cookies and signatures change from call to call. */
function cleanHeaders(request: TextRequest, redactor: Redactor, secrets: string[]): CleanRequest["headers"] {
  redactor.learnHeaders(request.headers);
  const joined = new Map<string, string>();
  for (const [name, value] of request.headers) {
    const isCredential = redactor.isCredential(name, false, value);
    if (isCredential && name !== "cookie" && !/signature/i.test(value)) secrets.push(`=${value}`);
    const clean = isCredential ? REDACTED : redactor.clean(value);
    joined.set(name, joined.has(name) && !isCredential ? `${joined.get(name)}, ${clean}` : clean);
  }
  return [...joined];
}

/** The arguments that are credentials only because of where in a URL they were. */
function secretNames(route = "", request: TextRequest | undefined, redactor: Redactor): string[] {
  const inPath = route.match(/(?<=\{)[^}]+/g)?.filter((name) => PATH_SECRET.test(name)) ?? [];
  const query = new URLSearchParams(request?.url.replace(/^[^?]*/, ""));
  const inQuery = [...query].filter(([name, value]) => redactor.isCredential(name, true, value));
  return [...inPath, ...inQuery.map(([name]) => name)];
}

/** Each segment of the route that holds a credential becomes a parameter, and so an argument to remove. */
function withoutSecretPath(call: RecordedCall, redactor: Redactor): RecordedCall {
  const cuts = call.route ? redactor.find(call.route) : [];
  if (!call.route || cuts.length === 0) return call;
  const secrets: string[] = [];
  const route = call.route.replace(/(?<=[^/]\/)[^/{}]+(?=\/|$)/g, (segment, at: number) => {
    if (!cuts.some(({ range: [from, to] }) => from < at + segment.length && to > at)) return segment;
    const name = `secret_${secrets.length + 1}`;
    secrets.push(`"${name}":${JSON.stringify(segment)}`);
    return `{${name}}`;
  });
  const members = call.args.slice(1, -1);
  const args = call.args.startsWith("{") ? `{${[members || [], ...secrets].flat().join(",")}}` : call.args;
  return { ...call, tool: call.tool === call.route ? route : call.tool, route, args };
}

/** Most logs have no mark for an error, so what the result says counts too. */
function failureOf(result: MockResponse): CleanCall["failure"] {
  const { isError, status = 200, rpcError, text = "" } = result;
  if (passingFailure(result)) return isKeyRefused(result) ? "refusal" : "outage";
  // A method that an address does not take is refused whatever came before.
  if (status === 405) return undefined;
  const saysSo = /^error\b/i.test(text) || notAnAnswer(exactResponse(result)) !== undefined;
  return isError || status >= 400 || rpcError || saysSo ? "refusal" : undefined;
}
