import type { HttpHandler } from "msw";
import { type MockFetchOptions, openGate } from "../adapters/http/gate.js";
import { handlerThrough } from "../adapters/http/msw.js";
import { guardHandler } from "../adapters/network/guard.js";
import type { Mocks } from "../api/types.js";

export function mockHandler(mocks: Mocks, options: MockFetchOptions = {}): HttpHandler {
  return handlerThrough(guardHandler(openGate("mockHandler", mocks, options)));
}
