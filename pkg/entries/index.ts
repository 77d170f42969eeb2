import { Buffer } from "node:buffer";
import { wasmBase64 } from "../engine/generated/wasm/bytes.js";
import { provideModule } from "../engine/module.js";

provideModule(() => new WebAssembly.Module(Buffer.from(wasmBase64, "base64")));

export * from "./public.js";
