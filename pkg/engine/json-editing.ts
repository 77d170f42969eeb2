import type { Layout } from "./generated/types.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

// Everything here throws a ToolmockError with the code "syntax" for text that is not JSON.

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

/** The cause, place and remedy, for a caller that names the text itself. Nothing for text that is JSON. */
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

/** The layout with which a response's `json` is sent as `text`, if there is one. It is empty for compact text. */
export function jsonLayout(text: string): Layout | undefined {
  return callEngine(() => wasm().json_layout(text));
}

/** Canonical JSON that two calls share exactly when `raw.equals` takes them as one. Nothing when malformed. */
export function callIdentity(args: string, ignore: readonly string[] = []): string | undefined {
  return callEngine(() => wasm().call_identity(args, [...ignore]));
}

/** `start` changed until it meets a case's `when`, in either form, as far as that can be done. Both are JSON text. */
export function exampleArguments(when: string, start = "{}"): string {
  return callEngine(() => wasm().example_arguments(when, start));
}
