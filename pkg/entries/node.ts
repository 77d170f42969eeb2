import { Buffer } from "node:buffer";
import { provideModule } from "../engine/module.js";
import { wasmBase64 } from "../generated/wasm/bytes.js";

provideModule(() => new WebAssembly.Module(Buffer.from(wasmBase64, "base64")));

export * from "../api.js";
