// Each hop of a redirect is journalled as a call of its own. To a check they are one call, with the last hop's answer.

import type { Call } from "../../session/call.js";

/** Maps each call that was redirected to the call that followed the redirect. */
export function nextHops(calls: readonly Call[]): Map<Call, Call> {
  const hops = new Map<Call, Call>();
  const byTarget = new Map<string, Call>();
  for (const call of calls) {
    if (!call.request) continue;
    const from = byTarget.get(call.request.url);
    if (from) hops.set(from, call);
    byTarget.delete(call.request.url);
    const target = redirectTarget(call, call.request.url);
    if (target !== undefined) byTarget.set(target, call);
  }
  return hops;
}

export function lastHop(call: Call, hops: ReadonlyMap<Call, Call>): Call {
  const next = hops.get(call);
  return next?.live ? lastHop(next, hops) : call;
}

function redirectTarget({ live }: Call, url: string): string | undefined {
  const { status = 0, headers = {} } = live?.response ?? {};
  const { location } = headers;
  const redirects =
    status >= 300 && status < 400 && typeof location === "string" && URL.canParse(location, url);
  return redirects ? new URL(location, url).href.split("#")[0] : undefined;
}
