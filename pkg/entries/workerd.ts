import { provideModule } from "../engine/module.js";
// Workers may not compile bytes. Their bundler gives a .wasm import as a compiled module.
import compiled from "../engine/generated/wasm/toolmock_bg.wasm";

provideModule(() => compiled as unknown as WebAssembly.Module);

export * from "./public.js";
