// Converts between UTF-8 bytes and text, and handles the byte order mark that some editors put before a file.

import { unlessItThrows } from "./errors.js";

const BOM = "\uFEFF";

const encoder = new TextEncoder();
const lenientDecoder = new TextDecoder();
const exactDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

/** Decodes as `Response.text()` does: a byte order mark is dropped, and an invalid byte becomes U+FFFD. */
export function decodeUtf8(bytes: Uint8Array): string {
  return lenientDecoder.decode(bytes);
}

/** The text that encodes back to the same bytes, so a byte order mark stays. Undefined if the bytes are not UTF-8. */
export function exactUtf8(bytes: Uint8Array): string | undefined {
  return unlessItThrows(() => exactDecoder.decode(bytes));
}

export function hasBom(text: string): boolean {
  return text.startsWith(BOM);
}

export function withoutBom(text: string): string {
  return hasBom(text) ? text.slice(BOM.length) : text;
}
