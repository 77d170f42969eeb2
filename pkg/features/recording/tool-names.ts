// Gives each call the tool that it is recorded under, so that two tools never share a name.

import { unusable } from "../../base/errors.js";
import type { CleanCall } from "../../engine/generated/types.js";

/** `routes` has the `request` of each HTTP tool in the set that the calls are added to. */
export function withToolNames<Call extends CleanCall>(
  allCalls: readonly Call[],
  routes: ReadonlyMap<string, string>,
  warn: (message: string) => void,
): Call[] {
  const calls = withHostsApart(allCalls);
  // A function or an MCP tool is found by its name, so it has to keep that. An HTTP tool is found by its route.
  const holders = new Map(routes);
  for (const { tool, kind = "function" } of calls.filter(({ route }) => !route)) {
    if ((holders.get(tool) ?? kind) !== kind) {
      throw unusable(
        `Two tools are named ${JSON.stringify(tool)}, one ${holders.get(tool)} and one ${kind}. ` +
          "A set holds one tool of each name, so record them to different files.",
      );
    }
    holders.set(tool, kind);
  }
  return calls.map((call) => {
    const { route } = call;
    if (!route) return call;
    let tool = call.tool;
    for (let count = 2; (holders.get(tool) ?? route) !== route; count++) tool = `${call.tool}_${count}`;
    if (tool !== call.tool && !holders.has(tool))
      warn(
        `${JSON.stringify(call.tool)} names more than one tool, so ${route} is recorded as ${JSON.stringify(tool)}`,
      );
    holders.set(tool, route);
    return { ...call, tool };
  });
}

/** A route with no host fits every host. The first host that was called keeps the route, and each other gets its own. */
function withHostsApart<Call extends CleanCall>(calls: readonly Call[]): Call[] {
  const firstOrigins = new Map<string, string>();
  return calls.map((call) => {
    const url = call.request?.url ?? "";
    if (!call.route?.includes(" /") || !URL.canParse(url)) return call;
    const { origin } = new URL(url);
    if (!firstOrigins.has(call.route)) firstOrigins.set(call.route, origin);
    if (firstOrigins.get(call.route) === origin) return call;
    return { ...call, route: call.route.replace(" /", ` ${origin}/`) };
  });
}
