// A request's body as the text that the engine reads.

import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { ToolmockError } from "../base/errors.js";
import { readBody } from "../base/read-body.js";
import { encodeUtf8, exactUtf8, withoutBom } from "../base/text.js";
import { limits } from "../engine/rules.js";
import { headerOf } from "./headers.js";
import type { HttpRequest } from "./request.js";
import { decodeText } from "./response.js";
import { chunksOf } from "./streams.js";

/**
 * Added to a request whose body is not UTF-8, as its text alone would not tell it from others. It is a digest
 * of the bytes past ASCII only, so a multipart body has the same one whatever its boundary.
 */
export const BYTES_HEADER = "toolmock-bytes";

type Unpack = (bytes: Uint8Array<ArrayBuffer>) => Promise<Uint8Array<ArrayBuffer>>;

const byStream =
  (format: CompressionFormat): Unpack =>
  (bytes) =>
    readBody(
      chunksOf((new Response(bytes).body as ReadableStream).pipeThrough(new DecompressionStream(format))),
      limits().payloadBytes,
    );

/** Only Node has the newer codings, and only in its newer releases. */
function byZlib(name: string): Unpack | undefined {
  const unpack = Object(globalThis.process?.getBuiltinModule?.("node:zlib"))[name];
  return unpack && (async (bytes) => unpack(bytes, { maxOutputLength: limits().payloadBytes }));
}

function unpackerFor(coding: string): Unpack | undefined {
  if (coding === "gzip" || coding === "x-gzip") return byStream("gzip");
  if (coding === "deflate") return byStream("deflate");
  if (coding === "br") return byZlib("brotliDecompressSync");
  return coding === "zstd" ? byZlib("zstdDecompressSync") : undefined;
}

/** Undoes each `content-encoding`, as far as they are known. Throws `limit`, or `bad-request` for a broken one. */
export async function unpacked(request: HttpRequest): Promise<HttpRequest> {
  const codings = request.headers.flatMap(([name, value]) =>
    name === "content-encoding" ? value.toLowerCase().split(/\s*,\s*/) : [],
  );
  if (!request.body?.length) return request;
  let body = typeof request.body === "string" ? encodeUtf8(request.body) : request.body;
  for (const coding of codings.filter((named) => named !== "identity").reverse()) {
    const unpack = unpackerFor(coding);
    if (!unpack) break;
    body = await unpack(body).catch((cause: { code?: unknown }) => {
      if (cause?.code === "limit" || cause?.code === "ERR_BUFFER_TOO_LARGE")
        throw new ToolmockError(
          "limit",
          `Unpacked, the request's body is past the fixed limit of ${limits().payloadBytes / 2 ** 20} MiB.`,
        );
      const message = `The request's content-encoding is ${coding}, but its body cannot be unpacked as that.`;
      throw new ToolmockError("bad-request", message, { cause });
    });
  }
  return { ...request, body };
}

export function withTextBody(request: HttpRequest): HttpRequest {
  const { body, headers } = request;
  if (body === null || typeof body === "string") return request;
  const exact = exactUtf8(body);
  if (exact !== undefined) return { ...request, body: withoutBom(exact) };
  const digest = bytesToHex(sha256(body.filter((byte) => byte > 0x7f)));
  const text = decodeText(body, headerOf(headers, "content-type") ?? "");
  return { ...request, body: text, headers: [...headers, [BYTES_HEADER, digest]] };
}
