// The real call behind an editor's buttons. It runs in browsers too.

import { ToolmockError } from "../../base/errors.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { splitRoute } from "../../engine/rules.js";
import { callReadOnly, type ReadOnlyOptions } from "./read-only.js";

/** Calls the route if it is a GET, and refuses any other. */
export function readOnlyGet(
  tool: string,
  route: string | undefined,
  args: string,
  options: ReadOnlyOptions,
): Promise<MockResponse> {
  if (route !== undefined && splitRoute(route).method === "GET") return callReadOnly(route, args, options);
  return Promise.reject(
    new ToolmockError("refused", `${tool} is not an HTTP GET, so calling it could change real data.`),
  );
}
