// A server's client follows URLs by itself, so each URL that it might follow must lead back to the server.

import { type HeaderLines, headerOf } from "../../http/headers.js";
import { locationUrl } from "../../http/redirect.js";
import type { HttpRequest } from "../../http/request.js";
import type { Answer, Gate } from "./gate.js";
import { toWire } from "./wire.js";

/** Another origin is served under this path, followed by that origin as one segment. */
const ELSEWHERE = "/__toolmock-origin/";

/**
 * JSON may escape a URL's slashes. An XML namespace looks like a URL, but is a name that must not change.
 * A URL ends where the next begins with no space between, as in a Markdown link or a list.
 */
const URL_IN_TEXT =
  /(?<!xmlns(?::[\w.-]{1,40})?=\\?["'])(https?:(\\?\/)\2[\w.:[\]-]*[\w\]])((?:\\\/|(?![([,;|]https?:)[^\s"'<>\\])*)/gi;
/** The end of a chunk, where that may be the start of a URL. */
const UNFINISHED_URL = /h(?:t(?:t(?:ps?(?::[^\s"'<>]{0,2000})?)?)?)?$/i;
const TEXT_TYPE = /^text\/|json|xml|yaml|javascript|graphql/i;

interface Place {
  /** Its URL is what `requestedUrl` gave. */
  request: HttpRequest;
  /** The origin in the route of the tool that answered. */
  origin: string | undefined;
  /** The server's own origin, as the client named it. */
  served: string;
}

/** The path and query that were asked for or, for another origin that is served here, the whole URL. */
export function requestedUrl(target: string): string {
  // Dot segments are resolved before routing, so that a live call goes to the route that was matched.
  const { pathname, search } = new URL(target.startsWith("/") ? `http://localhost${target}` : target);
  if (!pathname.startsWith(ELSEWHERE)) return pathname + search;
  const [origin = "", ...path] = pathname.slice(ELSEWHERE.length).split("/");
  return `${new URL(decodeURIComponent(origin)).origin}/${path.join("/")}${search}`;
}

/** The answer with each `Location` and `Link`, and each other URL of a mocked service, pointing at the server. */
export function withServedUrls(answer: Answer, gate: Gate, place: Place): Answer {
  const inText = (text: string) => servedText(text, gate, place);
  if (answer.real) {
    const { status, body } = answer.real;
    const headers = servedHeaders([...answer.real.headers], inText, place);
    const isText = TEXT_TYPE.test(headerOf(headers, "content-type") ?? "text/plain");
    const served = body && isText ? body.pipeThrough(rewriting(inText)) : body;
    return { ...answer, real: new Response(served, { status, headers }) };
  }
  const { body, events } = answer.reply;
  const servedEvents = events?.map((event) => ({ ...event, text: inText(event.text) }));
  const wire = toWire({ ...answer.reply, body: inText(body), events: servedEvents }, place.request.method);
  return { ...answer, wire: { ...wire, headers: servedHeaders(wire.headers, inText, place) } };
}

function servedHeaders(headers: HeaderLines, inText: (text: string) => string, place: Place): HeaderLines {
  return headers.map(([name, value]) => {
    if (/^((content|operation)-)?location$/i.test(name)) return [name, servedLocation(value, place)];
    if (/^link$/i.test(name))
      return [name, value.replace(/(?<=<)[^>]*(?=>)/g, (url) => servedLocation(url, place))];
    return [name, inText(value)];
  });
}

function servedLocation(location: string, place: Place): string {
  const { request, served } = place;
  const next = locationUrl(location, request.url.startsWith("/") ? served + request.url : request.url);
  // An app's own scheme, such as that of an OAuth callback, names no host.
  if (next && next.origin === "null") return location;
  // Another client may read what this parser cannot, so the location becomes a path that fits no route.
  if (!next) return `${served}/${encodeURIComponent(location)}`;
  // Every client reads a plain path alike, but they differ on backslashes and spaces.
  if (next.origin === new URL(served).origin)
    return /^(?!\/\/)[^:\\\s]*$/.test(location) ? location : next.href;
  return servedOrigin(next.origin, place) + next.pathname + next.search + next.hash;
}

function servedOrigin(origin: string, { request, origin: own, served }: Place): string {
  const isSame = request.url.startsWith("/") && own !== undefined && origin === new URL(own).origin;
  return isSame ? served : served + ELSEWHERE + encodeURIComponent(origin);
}

/** Only the origin of each URL changes, so the text keeps its layout and any template in the path. */
function servedText(text: string, gate: Gate, place: Place): string {
  let mocked: string[] | undefined;
  return text.replace(URL_IN_TEXT, (whole, written: string, slash: string, rest: string) => {
    const url = whole.replaceAll("\\/", "/");
    if (!URL.canParse(url)) return whole;
    const { origin, pathname } = new URL(url);
    mocked ??= [...gate.session.engine.mockedOrigins(), place.origin ?? ""];
    const isMocked = mocked.includes(origin) || gate.isRouted({ method: "GET", url: origin + pathname });
    if (!isMocked || origin === place.served || rest.startsWith("@")) return whole;
    return servedOrigin(origin, place).replaceAll("/", slash) + whole.slice(written.length);
  });
}

/** Rewrites a live body as it comes. Each byte stands as one character, so every character set is kept as it is. */
function rewriting(rewrite: (text: string) => string): TransformStream<Uint8Array, Uint8Array> {
  let held = "";
  const bytesOf = (text: string) => Buffer.from(rewrite(text), "latin1");
  return new TransformStream({
    transform(chunk, stream) {
      const text = held + Buffer.from(chunk).toString("latin1");
      held = UNFINISHED_URL.exec(text.slice(-2010))?.[0] ?? "";
      stream.enqueue(bytesOf(text.slice(0, text.length - held.length)));
    },
    flush: (stream) => stream.enqueue(bytesOf(held)),
  });
}
