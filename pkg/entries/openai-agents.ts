export { mockTools } from "../adapters/frameworks/openai-agents/mock-tools.js";
export { observeCalls } from "../adapters/frameworks/openai-agents/observer.js";
