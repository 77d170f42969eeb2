export * from "../adapters/frameworks/ai.js";
