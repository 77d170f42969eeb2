export type { MockFetchOptions } from "../adapters/http/gate.js";
export { mockHandler } from "../adapters/http/msw.js";
