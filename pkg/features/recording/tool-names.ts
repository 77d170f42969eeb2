// Gives each call the tool that it is recorded under, so that two tools never share a name.

import { unusable } from "../../base/errors.js";
import type { MockTool } from "../../engine/mock-set.js";
import type { Redactor } from "../../redact/redactor.js";
import type { RecordedCall } from "./recorded-call.js";

/** A path's parameter that stands for a credential. */
export const PATH_SECRET = /^secret_\d+$/;

/** `existing` are the tools of the set that the calls are added to. */
export function withToolNames(
  allCalls: readonly RecordedCall[],
  existing: ReadonlyMap<string, Pick<MockTool, "request">>,
  redactor: Redactor,
  warn: (message: string) => void,
): RecordedCall[] {
  const calls = withHostsApart(allCalls.map((call) => withoutSecretPath(call, redactor)));
  // A function or an MCP tool is found by its name, so it has to keep that. An HTTP tool is found by its route.
  const holders = new Map<string, string>();
  for (const [name, { request }] of existing) if (request) holders.set(name, request);
  for (const { tool, about } of calls.filter(({ about }) => !about?.request)) {
    const kind = about?.kind ?? "function";
    if ((holders.get(tool) ?? kind) !== kind) {
      throw unusable(
        `Two tools are named ${JSON.stringify(tool)}, one ${holders.get(tool)} and one ${kind}. ` +
          "A set holds one tool of each name, so record them to different files.",
      );
    }
    holders.set(tool, kind);
  }
  return calls.map((call) => {
    const route = call.about?.request;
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

/** A route with no host fits every host. The first that was called keeps it, and each other gets its own. */
function withHostsApart(calls: RecordedCall[]): RecordedCall[] {
  const firstOrigins = new Map<string, string>();
  return calls.map((call) => {
    const [route = "", url = ""] = [call.about?.request, call.request?.url];
    if (!route.includes(" /") || !URL.canParse(url)) return call;
    const { origin } = new URL(url);
    if (!firstOrigins.has(route)) firstOrigins.set(route, origin);
    if (firstOrigins.get(route) === origin) return call;
    return { ...call, about: { ...call.about, request: route.replace(" /", ` ${origin}/`) } };
  });
}

/** Each segment of the route that holds a credential becomes a parameter, and so an argument to remove. */
function withoutSecretPath(call: RecordedCall, redactor: Redactor): RecordedCall {
  const route = call.about?.request;
  const cuts = route ? redactor.find(route) : [];
  if (!route || cuts.length === 0) return call;
  const secrets: string[] = [];
  const request = route.replace(/(?<=[^/]\/)[^/{}]+(?=\/|$)/g, (segment, at: number) => {
    if (!cuts.some(({ range: [from, to] }) => from < at + segment.length && to > at)) return segment;
    const name = `secret_${secrets.length + 1}`;
    secrets.push(`"${name}":${JSON.stringify(segment)}`);
    return `{${name}}`;
  });
  const members = call.args.slice(1, -1);
  const args = call.args.startsWith("{") ? `{${[members || [], ...secrets].flat().join(",")}}` : call.args;
  return {
    ...call,
    tool: call.tool === route ? request : call.tool,
    about: { ...call.about, request },
    args,
  };
}
