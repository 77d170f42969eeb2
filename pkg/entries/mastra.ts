export { mockTools } from "../adapters/frameworks/mastra/mock-tools.js";
export { observeCalls, type ObservedStep } from "../adapters/frameworks/mastra/observer.js";
