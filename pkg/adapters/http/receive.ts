import { ToolmockError } from "../../base/errors.js";
import { readBody } from "../../base/read-body.js";
import { chunksOf } from "../../http/streams.js";
import { type RequestLine, unroutedName } from "../../http/request.js";
import type { Session } from "../../session/session.js";

/** Throws `error`. If that is a refusal of ours it is journalled first, so that `verify()` fails. */
export function journalRefusal(session: Session, request: RequestLine, error: unknown): never {
  if (error instanceof ToolmockError) session.reject(unroutedName(request), undefined, "http", error.message);
  throw error;
}

/** Null if the request has no body. One past the limit is journalled, and then thrown. */
export async function heldBody(
  session: Session,
  request: Request,
  signal: AbortSignal | undefined,
  limit: number,
): Promise<Uint8Array<ArrayBuffer> | null> {
  signal?.throwIfAborted();
  if (request.body === null || request.method === "GET" || request.method === "HEAD") return null;
  // Firefox gives a Request no `body` property.
  const stream = request.body ?? (await request.blob()).stream();
  return readBody(chunksOf(stream, signal), limit).catch((error) => journalRefusal(session, request, error));
}
