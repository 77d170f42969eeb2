export { mockFetch } from "../adapters/http/fetch.js";
export type { MockFetchOptions } from "../adapters/http/gate.js";
