declare global {
  interface HTMLElementTagNameMap {
    "toolmock-editor": ToolmockEditorElement;
    "toolmock-library": ToolmockLibraryElement;
  }
}
export {
  type EditorChangeEvent,
  type EditorHost,
  type LibraryStorage,
  type RealCall,
  type StoredFile,
  type SuggestRequest,
  type ToolmockEditorElement,
  type ToolmockLibraryElement,
};
import { Diagnostic } from "toolmock";
interface EditorHost {
  suggest?: ((request: SuggestRequest) => Promise<string>) | undefined;
  realResponse?: ((call: RealCall) => Promise<RealAnswer>) | undefined;
  fetchSample?: ((call: RealCall) => Promise<RealAnswer>) | undefined;
  realRequest?: ((request: string) => string) | undefined;
}
interface LibraryStorage {
  list(): Promise<StoredFile[]>;
  write(path: string, text: string, revision: string | null): Promise<StoredFile | "conflict">;
  remove(path: string, revision: string): Promise<"removed" | "conflict">;
}
interface RealAnswer extends MockResponse {
  redactions?: readonly Pick<Redaction, "part" | "path">[] | undefined;
}
interface RealCall {
  tool: string;
  args: string;
  request?: string;
  signal: AbortSignal;
}
interface StoredFile {
  path: string;
  text: string;
  revision: string;
  updated: number;
  error?: string | undefined;
  readOnly?:
    | {
        reason: string;
        source: string;
      }
    | undefined;
}
interface SuggestRequest {
  tool: string;
  prompt: string;
  signal: AbortSignal;
}
interface ToolmockEditorElement extends HTMLElement {
  value: string;
  tools: unknown;
  host: EditorHost | undefined;
  call:
    | {
        tool: string;
        args: string;
      }
    | undefined;
  readonly errors: readonly Diagnostic[];
  addEventListener: ChangeListening<AddEventListenerOptions> & HTMLElement["addEventListener"];
  removeEventListener: ChangeListening<EventListenerOptions> & HTMLElement["removeEventListener"];
}
interface ToolmockLibraryElement extends HTMLElement {
  storage: LibraryStorage | undefined;
  tools: unknown;
  host: EditorHost | undefined;
  readonly dirty: boolean;
  refresh(): Promise<void>;
}
type ChangeListening<Options> = (
  type: "change",
  listener: (event: EditorChangeEvent) => void,
  options?: boolean | Options,
) => void;
type EditorChangeEvent = CustomEvent<{
  value: string;
}>;
