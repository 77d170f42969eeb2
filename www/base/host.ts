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
 * Functions that the host page gives the editor. The editor calls them only after a click, and shows the user the
 * message of any error. If a function is missing, the control that needs it is locked.
 */
export interface EditorHost {
  /** Returns the model's answer unchanged. The editor checks the answer and shows it before the user accepts it. */
  suggest?: ((request: SuggestRequest) => Promise<string>) | undefined;
  /** Calls an HTTP GET tool. Returns the answer in the form of a set's response, with the body in `text`. */
  realResponse?: ((call: RealCall) => Promise<RealAnswer>) | undefined;
  /** Calls a read-only tool of any kind, and returns what `realResponse` would. The editor keeps only the shape. */
  fetchSample?: ((call: RealCall) => Promise<RealAnswer>) | undefined;
  /** Maps a tool's `request` to the request that the host really makes, which the user sees before the call. */
  realRequest?: ((request: string) => string) | undefined;
}

/** The `change` event fires after every edit, undo and redo. Setting `value` does not fire it. */
export type EditorChangeEvent = CustomEvent<{
  /** The set's text, which may have errors while the user is typing. */
  value: string;
}>;
