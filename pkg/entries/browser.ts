import { wasmBase64 } from "../engine/generated/wasm/bytes.js";
import { provideModule } from "../engine/module.js";

provideModule(() => {
  const binary = atob(wasmBase64);
  const bytes = new Uint8Array(binary.length);
  // Uint8Array.from with a callback takes several times as long on text of this size.
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new WebAssembly.Module(bytes);
});

export * from "./public.js";
