// `toolmock` when Node itself imports it. Reading the wasm's own file is quicker than parsing it inlined in a script.

import { provideModule } from "../engine/module.js";

// An import of node:fs would also load its streams and promises.
const { readFileSync } = process.getBuiltinModule("node:fs");

provideModule(() => new WebAssembly.Module(readFileSync(new URL("../toolmock.wasm", import.meta.url))));

export * from "./public.js";
