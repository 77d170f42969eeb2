import { bytesOf } from "../base/base64.js";
import { wasmBase64 } from "../engine/generated/wasm/bytes.js";
import { provideModule } from "../engine/module.js";

provideModule(() => new WebAssembly.Module(bytesOf(wasmBase64)));

export * from "./public.js";
