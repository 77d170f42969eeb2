// What the `edit` and `playground` commands load when they run.

export { Folder } from "./folder.js";
export { McpSource } from "./mcp-source.js";
export { openBrowser } from "./open-browser.js";
export { servePlayground } from "./pages.js";
export { RealServices } from "./real-services.js";
export { serveEditor } from "./server.js";
