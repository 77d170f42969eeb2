import type { Diagnostic } from "toolmock";
import type { LibraryStorage } from "../../pkg/entries/authoring.js";
import type { EditorChangeEvent, EditorHost } from "./host.js";

type ChangeListening<Options> = (
  type: "change",
  listener: (event: EditorChangeEvent) => void,
  options?: boolean | Options,
) => void;

/** `<toolmock-editor>`: one set in, `change` events out. */
export interface ToolmockEditorElement extends HTMLElement {
  /** The set's text, which may also be given as an attribute. Other text starts a new undo history. */
  value: string;
  /** The agent's tool definitions, in any shape that `readToolDefinitions` takes. */
  tools: unknown;
  host: EditorHost | undefined;
  /** The call in Try it, with its arguments as JSON text. Setting it also selects its tool. */
  call: { tool: string; args: string } | undefined;
  /** What stops the present text from loading. */
  readonly errors: readonly Diagnostic[];
  addEventListener: ChangeListening<AddEventListenerOptions> & HTMLElement["addEventListener"];
  removeEventListener: ChangeListening<EventListenerOptions> & HTMLElement["removeEventListener"];
}

/** `<toolmock-library>`: the sets and conversations of a store. */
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
