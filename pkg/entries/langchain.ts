export { mockTools } from "../adapters/frameworks/langchain/mock-tools.js";
export { observeCalls } from "../adapters/frameworks/langchain/observer.js";
