export { mockTools } from "./mock-tools.js";
export { observeCalls } from "./observer.js";
