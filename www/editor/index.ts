import { define } from "../ui/index.js";
import { ToolmockEditor } from "./editor.js";

define("toolmock-editor", ToolmockEditor);

export { ToolmockEditor };
