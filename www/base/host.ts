import type { RealAnswer } from "../../pkg/entries/authoring.js";

/** What a language model needs in order to draft one response. Later releases may add fields. */
export interface SuggestRequest {
  tool: string;
  /** The tool, the case's conditions and its label, worded as a task. Send it as one user message. */
  prompt: string;
  /** Aborted when the user stops waiting. */
  signal: AbortSignal;
}

/** One call to a real tool. Later releases may add fields. */
export interface RealCall {
  tool: string;
  /** The arguments, as JSON text. */
  args: string;
  /** An http tool's method and URL, such as "GET https://api.example/users/{id}". */
  request?: string;
  /** Aborted when the user stops waiting. */
  signal: AbortSignal;
}

/**
 * What the page around the editor can do for it. Each function is called only after a click, and the message of
 * what it throws is shown to the user. A control whose function is missing is locked, and says why.
 */
export interface EditorHost {
  /** Gives the model's answer as it came. The editor checks it, and shows it before it is taken. */
  suggest?: ((request: SuggestRequest) => Promise<string>) | undefined;
  /** Calls an http GET tool. Gives the answer as a set would script it, with the body in `text`. */
  realResponse?: ((call: RealCall) => Promise<RealAnswer>) | undefined;
  /** Calls a read-only tool of any kind, and answers as `realResponse` does. Only the shape is kept. */
  fetchSample?: ((call: RealCall) => Promise<RealAnswer>) | undefined;
  /** Given an http tool's request, the one that a real call makes, if that differs. It is shown before the call. */
  realRequest?: ((request: string) => string) | undefined;
}

/** The `change` event of `<toolmock-editor>`. It follows every edit, undo and redo, but not a set `value`. */
export type EditorChangeEvent = CustomEvent<{
  /** The set's text, which may have errors while the user is typing. */
  value: string;
}>;
