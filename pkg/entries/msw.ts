export * from "../adapters/http/msw.js";
