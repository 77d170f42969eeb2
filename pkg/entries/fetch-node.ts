export { guardedFetch as mockFetch } from "../adapters/network/guard.js";
