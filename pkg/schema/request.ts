// Checks a request against its OpenAPI operation. The engine has split the request into parts, and has found the faults
// that need no validator.

import { keysOf } from "../base/pointer.js";
import type { RequestCheck } from "../engine/generated/types.js";
import type { Misfit } from "./causes.js";
import { argumentMisfits, lineOf, listed, type SchemaCheck, verdict } from "./validate.js";
import { misfits, UNCHECKED } from "./validator.js";

const IN_MAP = /\/additionalProperties(\/\$ref)*\/type$/;

/** The verdict on a request's merged arguments, and any other reasons for which the service would refuse the request. */
export function checkRequest(
  inputSchema: object,
  rawArgs: string,
  { faults, mediaType, body, parameters, headers, cookies }: RequestCheck,
): { schema: SchemaCheck; requestErrors?: string[] } {
  const inPart = (json: string | undefined, ...within: string[]) =>
    json === undefined ? [] : misfits(inputSchema, JSON.parse(json), { within, size: json.length });
  // A null asks to remove something in a merge patch. It also does in a map, though documents often do not say so.
  const isMergePatch = mediaType?.includes("merge-patch");
  const counts = ({ actual, keyword, location }: Misfit) =>
    actual !== null || keyword === "false" || !(isMergePatch || IN_MAP.test(location));

  const inArguments = argumentMisfits(
    inputSchema,
    parameters ?? rawArgs,
    mediaType !== undefined && !isMergePatch,
  )
    // Without the body's fields, the arguments as a whole cannot be expected to fit.
    .filter(({ pointer, keyword }) => parameters === undefined || pointer !== "" || keyword === UNCHECKED)
    .filter(counts)
    .map(lineOf);
  const inBody = inPart(body, "x-bodies", mediaType!).filter(counts).map(lineOf);
  const known = new Set(inArguments);
  const requestErrors = listed([
    ...faults,
    ...inBody.filter((line) => !known.has(line)).map((line) => `In the body: ${line}`),
    ...inPart(headers, "x-headers").map((misfit) => withoutValue("header", misfit)),
    ...inPart(cookies, "x-cookies").map((misfit) => withoutValue("cookie", misfit)),
  ]);
  return { schema: verdict(inArguments), ...(requestErrors.length > 0 && { requestErrors }) };
}

/** A header or a cookie may be a credential, and some of the validator's messages show the value. */
function withoutValue(part: string, { pointer, keyword, message }: Misfit): string {
  if (keyword === UNCHECKED) return message;
  const [name] = keysOf(pointer);
  if (name === undefined) return `In the ${part}s: ${message}`;
  return `The ${part} ${JSON.stringify(name)} breaks the ${JSON.stringify(keyword)} of its schema.`;
}
