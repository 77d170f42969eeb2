// Services often refuse a call with status 200. This tells such a response from the answer that was asked for.

import { parseJson } from "../../base/json-text.js";
import { isObject } from "../../base/objects.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { headerOf } from "../../http/headers.js";
import { readableText } from "../../http/response.js";

export type NonAnswer = "a sign-in page" | "an error body";

/** Signs stand near the top, and looking no further keeps the patterns quick. */
const SEARCHED_CHARACTERS = 200_000;
const SIGN_IN_WORDS = String.raw`(?:(?:sign|log)[ -]?(?:in|on)|single sign-on|session (?:has )?expired|authentication required)`;
/** One of a title's parts, as in "Sign in to Shop" or "Shop | Login". An article about signing in has other words first. */
const SIGN_IN_TITLE = new RegExp(
  String.raw`(?:^|[|\u00b7\u2022:\u2013\u2014-] )\s*(?:please )?${SIGN_IN_WORDS}\b`,
  "i",
);
const SIGN_IN_ADDRESS =
  /(?:\/\/|\/|^)(?:log[-_]?(?:in|on)|sign[-_]?(?:in|on)|sso|saml2?|authorize|authenticate|sessions?\/new)(?:[/.?#;]|$)/i;
const ERROR_TITLE =
  /^\s*(?:(?:error |http )?[45]\d\d(?:\s*$|\W+(?:error|not found|forbidden|unauthorized|bad|service|internal|gateway))|(?:error|access denied|forbidden|unauthorized|(?:page )?not found|service unavailable|bad gateway|internal server error|just a moment|attention required)\s*(?:$|[|.!…:–-]))/i;
const XML_ERROR =
  /^(?:<\?xml[^>]*>\s*)?<(?:Errors?|ErrorResponse)[\s>]|<(?:\w+:)?Body>\s*<(?:\w+:)?Fault[\s>]/i;
/** What may stand beside `error` in a body that holds nothing else. A failed job has an `error` too, and more. */
const ERROR_ENVELOPE =
  /^(?:errors?\w*|(?:status)?_?code|message|msg|reason|details?|description|type|title|path|timestamp|(?:request|trace|correlation)_?id|documentation_url|extensions|meta)$/i;

/**
 * What the response is, if it is no answer whatever its status. Its body must be `text` or `base64`, as a real
 * one's is. It goes by common forms, so a service's own way of refusing may pass.
 */
export function notAnAnswer(response: MockResponse): NonAnswer | undefined {
  const header = (wanted: string) => String(headerOf(Object.entries(response.headers ?? {}), wanted) ?? "");
  const { status = 200 } = response;
  if (status >= 300 && status < 400 && SIGN_IN_ADDRESS.test(header("location").replace(/\?.*/s, "")))
    return "a sign-in page";
  const text = readableText(response).trimStart();
  const type = header("content-type");
  if (/\/problem\+(json|xml)/i.test(type)) return "an error body";
  if (text.startsWith("{")) return isJsonError(text) ? "an error body" : undefined;
  if (!text.startsWith("<")) return isErrorText(text || firstText(response)) ? "an error body" : undefined;
  const markup = text.slice(0, SEARCHED_CHARACTERS);
  if (XML_ERROR.test(markup)) return "an error body";
  const isPage = /html/i.test(type) || /^<(?:!doctype html|html|head|body|form|h1)\b/i.test(markup);
  return isPage ? kindOfPage(markup) : undefined;
}

/** Many MCP servers report a failure as an ordinary result, such as "Error: 401 Unauthorized". */
function isErrorText(text: string): boolean {
  // A long text that only starts with the word is more likely to be an article about errors.
  return /^(?:[A-Z]\w*)?Error:|^ERROR:|^error:/.test(text) || (text.length <= 500 && /^error\b/i.test(text));
}

function firstText({ content }: MockResponse): string {
  return String(content?.find(({ type }) => type === "text")?.text ?? "").trimStart();
}

function kindOfPage(html: string): NonAnswer | undefined {
  const titles = Array.from(
    html.matchAll(/<(?:title|h1)\b[^<>]*>([^<]{1,200})/gi),
    ([, title = ""]) => title,
  ).slice(0, 2);
  const tags = html.match(/<(?:input|meta)\b[^<>]*>/gi) ?? [];
  const leadsToSignIn = (tag: string) =>
    /http-equiv=["']?refresh/i.test(tag) && SIGN_IN_ADDRESS.test(/url=([^"'?>]*)/i.exec(tag)?.[1] ?? "");
  const asksForPassword = (tag: string) => /\s(?:type=["']?password|name=["']?SAMLRequest)/i.test(tag);
  if (
    titles.some((title) => SIGN_IN_TITLE.test(title)) ||
    tags.some((tag) => asksForPassword(tag) || leadsToSignIn(tag))
  )
    return "a sign-in page";
  return titles.some((title) => ERROR_TITLE.test(title)) ? "an error body" : undefined;
}

function isJsonError(text: string): boolean {
  const body = parseJson(text);
  if (!isObject(body)) return false;
  if (body.ok === false || body.success === false || (body.jsonrpc && body.error)) return true;
  // GraphQL gives `data` with nothing in it beside its errors.
  const filled = Object.keys(body).filter((name) => !isEmpty(body[name]));
  const isBare = filled.every((name) => name === "status" || ERROR_ENVELOPE.test(name));
  const failed = [body.status, body.statusCode, body.code].some((code) =>
    /^(?:error|fail|[45]\d\d)$/i.test(String(code)),
  );
  const namesError = filled.some((name) => /^err(?:ors?|code|or_?(?:code|messages?))$/i.test(name));
  return (isBare || "errcode" in body) && (failed || namesError);
}

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.values(value).every((field) => field === null) : !value;
}
