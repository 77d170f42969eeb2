import { isBytes } from "../base/json-text.js";
import { memory, provideModule } from "../engine/module.js";

/** Gives this entry its engine: the bytes of `toolmock/toolmock.wasm`, or a `WebAssembly.Module` of them. */
export function useWasm(wasm: Uint8Array | ArrayBuffer | object): void {
  const isBuffer = isBytes(wasm) || "byteLength" in wasm;
  const module = isBuffer ? new WebAssembly.Module(wasm as BufferSource) : (wasm as WebAssembly.Module);
  provideModule(() => module);
  memory();
}

export * from "./public.js";
