import type { Diagnostic } from "toolmock";
import type { LibraryStorage } from "../../pkg/entries/authoring.js";
import type { EditorChangeEvent, EditorHost } from "./host.js";

type ChangeListening<Options> = (
  type: "change",
  listener: (event: EditorChangeEvent) => void,
  options?: boolean | Options,
) => void;

/** `<toolmock-editor>` edits the text of one set, and reports each edit with a `change` event. */
export interface ToolmockEditorElement extends HTMLElement {
  /** The set's text, which may also be given as an attribute. Setting different text clears the undo history. */
  value: string;
  /** The agent's tool definitions, in any shape that `readToolDefinitions` takes. */
  tools: unknown;
  host: EditorHost | undefined;
  /** The call in Try it, with its arguments as JSON text. Setting it also selects its tool. */
  call: { tool: string; args: string } | undefined;
  /** The errors that would stop the current text from loading. */
  readonly errors: readonly Diagnostic[];
  addEventListener: ChangeListening<AddEventListenerOptions> & HTMLElement["addEventListener"];
  removeEventListener: ChangeListening<EventListenerOptions> & HTMLElement["removeEventListener"];
}

/** `<toolmock-library>` lists, edits and saves the sets and conversations in `storage`. */
export interface ToolmockLibraryElement extends HTMLElement {
  storage: LibraryStorage | undefined;
  /** The agent's tool definitions, in any shape that `readToolDefinitions` takes. */
  tools: unknown;
  host: EditorHost | undefined;
  /** Whether something is open with unsaved changes. */
  readonly dirty: boolean;
  /** Reads the store again. */
  refresh(): Promise<void>;
}

declare global {
  interface HTMLElementTagNameMap {
    "toolmock-editor": ToolmockEditorElement;
    "toolmock-library": ToolmockLibraryElement;
  }
}
