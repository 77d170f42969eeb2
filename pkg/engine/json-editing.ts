import type { Layout } from "./generated/types.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

// These functions throw a ToolmockError with the code "syntax" for text that is not JSON, unless they say otherwise.

/** `json` is JSON text. It is laid out to look like the rest of the document. */
export type JsonEdit =
  /** "set" replaces or adds. "insert" goes into a list before the index, or last for `-`. Both make missing parents. */
  | { op: "set" | "insert"; pointer: string; json: string }
  /** Removing what is not there changes nothing. */
  | { op: "remove"; pointer: string }
  | { op: "move"; pointer: string; to: number }
  | { op: "rename"; pointer: string; key: string };

/** Applies the edits in order. All else stays byte for byte, a byte order mark and CRLF included. */
export function editJson(text: string, edits: readonly JsonEdit[]): string {
  return edits.reduce((document, edit) => callEngine(() => wasm().edit_json(document, edit)), text);
}

/** Why the text is not JSON, with the place and the remedy. Undefined for text that is JSON. */
export function jsonSyntaxError(text: string): { code: string; message: string } | undefined {
  return wasm().json_syntax_error(text);
}

/** The same JSON with other white space. Key order and number spellings are kept. */
export function layOutJson(text: string, layout: Layout): string {
  return callEngine(() => wasm().lay_out_json(text, layout));
}

export function formatJson(text: string): string {
  return layOutJson(text, { indent: "  " });
}

export function compactJson(text: string): string {
  return layOutJson(text, {});
}

/** The layout that turns a response's `json` into exactly this text, if there is one. It is `{}` for compact text. */
export function jsonLayout(text: string): Layout | undefined {
  return callEngine(() => wasm().json_layout(text));
}

/**
 * Canonical JSON that is equal for two calls exactly when `raw.equals` treats them as the same. Undefined for
 * malformed arguments.
 */
export function callIdentity(args: string, ignore: readonly string[] = []): string | undefined {
  return callEngine(() => wasm().call_identity(args, [...ignore]));
}

/** Changes the arguments in `start` until they meet a case's `when`, as far as that can be done. Both are JSON text. */
export function exampleArguments(when: string, start = "{}"): string {
  return callEngine(() => wasm().example_arguments(when, start));
}
