export { mockTools } from "../adapters/frameworks/ai/mock-tools.js";
export { observeCalls, type ObservedStep } from "../adapters/frameworks/ai/steps.js";
