export * from "../adapters/http/fetch.js";
