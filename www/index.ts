// `toolmock/editor`. Importing it defines the elements.

import "toolmock"; // Gives the engine its wasm.
import "./editor/index.js";
import "./library/index.js";

export type { ToolmockEditorElement, ToolmockLibraryElement } from "./base/elements.js";
export type { EditorChangeEvent, EditorHost, RealCall, SuggestRequest } from "./base/host.js";
export type { LibraryStorage, StoredFile } from "../pkg/entries/authoring.js";
