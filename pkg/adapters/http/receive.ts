import { ToolmockError } from "../../base/errors.js";
import { readBody } from "../../base/read-body.js";
import type { Call, Via } from "../../session/call.js";
import type { Session } from "../../session/session.js";

/** A request that has been read whole, so that it can be sent on. */
export interface Received {
  method: string;
  url: string;
  headers: [string, string][];
  body: Uint8Array<ArrayBuffer> | null;
}

/** Reads a request's body. One past the limit is journalled, so that `verify()` fails, and then thrown. */
export async function receiveBody(
  session: Session,
  { method, url }: { method: string; url: string },
  chunks: AsyncIterable<Uint8Array>,
  via: Via = "http",
): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await readBody(chunks);
  } catch (error) {
    if (error instanceof ToolmockError)
      session.reject(unroutedName(method, url), undefined, via, error.message);
    throw error;
  }
}

/** How the journal names a request that reached no tool. The query may hold secrets. */
export function unroutedName(method: string, url: string): string {
  return `${method} ${url.split("?")[0]}`;
}

export async function receive(session: Session, request: Request, signal?: AbortSignal): Promise<Received> {
  signal?.throwIfAborted();
  const head = { method: request.method, url: withoutFragment(request.url), headers: [...request.headers] };
  if (request.body === null) return { ...head, body: null };
  // Firefox gives a Request no `body` property.
  const stream = request.body ?? (await request.blob()).stream();
  const body = await receiveBody(session, head, chunksOf(stream, signal));
  return { ...head, body: body.length > 0 ? body : null };
}

/** Safari cannot iterate over a stream. */
export function chunksOf(
  stream: ReadableStream<Uint8Array>,
  signal?: AbortSignal,
): AsyncIterable<Uint8Array> {
  const reader = (signal ? stream.pipeThrough(new TransformStream(), { signal }) : stream).getReader();
  return {
    [Symbol.asyncIterator]: () => ({ next: () => reader.read() as Promise<IteratorResult<Uint8Array>> }),
  };
}

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, "");
}

export function blockedError(call: Call): ToolmockError {
  return new ToolmockError("blocked", call.explanation ?? `${call.tool} is blocked.`);
}
