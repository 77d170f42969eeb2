import "./index.js"; // Gives the engine its wasm.

export * from "../adapters/runners/vitest.js";
