// The ES module build points every use of these two globals here, because Jest's jsdom environment hides them.
// With ES modules that environment resolves as a browser does, so a static import of node:util will not do.
export const { TextDecoder, TextEncoder } =
  "TextEncoder" in globalThis ? globalThis : process.getBuiltinModule("node:util");
