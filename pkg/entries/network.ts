import "./index.js"; // Gives the engine its wasm.

export * from "../adapters/network/mock-network.js";
