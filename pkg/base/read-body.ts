import { ToolmockError } from "./errors.js";

/** Reads a request's whole body. Past `limit` bytes it stops reading, and throws with the code `limit`. */
export async function readBody(
  chunks: AsyncIterable<Uint8Array>,
  limit: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  let size = 0;
  // Leaving a for-await loop early would destroy the socket before the refusal could be sent on it.
  const iterator = chunks[Symbol.asyncIterator]();
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
    size += next.value.byteLength;
    if (size > limit) {
      throw new ToolmockError(
        "limit",
        `The request's body is past the fixed limit of ${limit / 2 ** 20} MiB.`,
      );
    }
    parts.push(next.value);
  }
  return joinBytes(parts);
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const body = new Uint8Array(parts.reduce((size, part) => size + part.byteLength, 0));
  let offset = 0;
  for (const part of parts) {
    body.set(part, offset);
    offset += part.byteLength;
  }
  return body;
}
