// A request to a model as a recording compares it, and the credentials that go with it.

import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { decodeUtf8, exactUtf8 } from "../../base/text.js";
import type { ModelRequest } from "../../engine/generated/types.js";
import type { FindSecrets } from "../../engine/model-recording.js";
import { headerOf } from "../../http/headers.js";
import type { HttpRequest } from "../../http/request.js";
import { type Cut, REDACTED, type RedactOptions, Redactor } from "../../redact/redactor.js";
import type { Session } from "../../session/session.js";

/** A server on this machine, such as a proxy in a container, often has another port in each run. */
const LOOPBACK_PORT = /^(https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])):\d+/;
const QUERY_PARAMETER = /(?<=[?&])([^&=]+)=[^&]*/g;

/** Headers are left out. They hold the key, and the versions of the client and of its runtime. */
export function modelRequest(session: Session, request: HttpRequest, options: RedactOptions): ModelRequest {
  const redactor = new Redactor(options);
  // A key in the query is known by its name alone, since CI has some short word in its place.
  const withoutKey = (parameter: string, name: string) =>
    redactor.isCredential(name, true) ? `${name}=${REDACTED}` : parameter;
  const url = redactor
    .clean(request.url.replaceAll(QUERY_PARAMETER, withoutKey))
    .replace(LOOPBACK_PORT, "$1");
  const runs = session.run?.trials.flatMap((trial) => (trial.kind === "passRate" ? trial.number : []));
  return { line: `${request.method} ${url}`, body: bodyText(request), run: runs?.join(".") ?? "" };
}

/** A body that is no text, such as an upload of audio, is known by a digest. */
export function bodyText({ headers, body }: HttpRequest): string {
  if (body === null) return "";
  // A client picks a new boundary for each multipart request.
  const boundary = /boundary="?([^";]+)/i.exec(headerOf(headers, "content-type") ?? "")?.[1];
  const withoutBoundary = (text: string) => (boundary ? text.replaceAll(boundary, "boundary") : text);
  if (typeof body === "string") return withoutBoundary(body);
  const text = exactUtf8(body);
  if (text !== undefined) return withoutBoundary(text);
  // Lenient decoding loses only bytes past ASCII, so those are added as they are.
  const digest = sha256.create().update(withoutBoundary(decodeUtf8(body)));
  return `sha256:${bytesToHex(digest.update(body.filter((byte) => byte > 0x7f)).digest())}`;
}

/** Finds credentials by name and by form, and knows those of the request's head and of the session's tool calls. */
export function secretFinder(session: Session, request: HttpRequest, options: RedactOptions): FindSecrets {
  return (json) => {
    const valuesOf = (cuts: Cut[]) =>
      cuts.map(({ range }): string => JSON.parse(`"${json.slice(...range)}"`));
    const redactor = new Redactor(options);
    redactor.learnHeaders(request.headers);
    redactor.find(request.url);
    const own = valuesOf(redactor.find(json));
    // The session knows nothing of `keep`, so it would find the values under those names.
    const named = options.keep ? valuesOf(new Redactor().find(json)) : [];
    const ofSession = valuesOf(session.credentials.find(json)).filter((value) => !named.includes(value));
    return [...new Set([...own, ...ofSession])];
  };
}
