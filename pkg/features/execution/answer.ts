import type { MockResponse } from "../../engine/generated/types.js";
import type { Call } from "../../session/call.js";
import { isFetchResponse } from "../functions/returned.js";
import { readableText } from "../../http/response.js";
import { type NonAnswer, notAnAnswer } from "../real/not-an-answer.js";
import type { Attempt } from "./attempt.js";

/** How the real tool ended its last call of an attempt. */
export interface RealAnswer {
  ok: boolean;
  status: number | undefined;
  response: MockResponse | undefined;
  /** What the tool said when it failed, shortened and without credentials. */
  complaint: string;
  /** Set when the response shows no failure and yet is not an answer, such as a sign-in page. */
  instead: NonAnswer | undefined;
}

export function realAnswer({ live, via }: Call, { output, failure, quote }: Attempt): RealAnswer {
  const { response } = live ?? {};
  const complaint = live?.ok
    ? ""
    : (live?.error ?? response?.rpcError?.message ?? (response && readableText(response)) ?? "");
  // A function has no status of its own, but may pass on a client's error or a fetch Response.
  const handedBack = isFetchResponse(output) ? output : !live?.ok && failure?.thrown;
  const handedOn = via === "function" ? statusIn(handedBack) : undefined;
  const status = response?.status ?? handedOn ?? statusNamedIn(complaint);
  const seemsOk = live?.ok === true && (status ?? 200) < 400;
  const instead = seemsOk && response ? notAnAnswer(response) : undefined;
  return { ok: seemsOk && !instead, status, response, complaint: quote(complaint), instead };
}

function statusIn(value: unknown): number | undefined {
  const { status, statusCode, response } = Object(value) as Record<string, unknown>;
  const candidates = [status, statusCode, (Object(response) as { status?: unknown }).status];
  return candidates.find((code): code is number => typeof code === "number" && code >= 200 && code <= 599);
}

/**
 * Finds 401 or 403 in a message, because MCP tools and plain errors have no status. A bare number is ignored: it may
 * be a room or an order.
 */
function statusNamedIn(complaint: string): number | undefined {
  const start = complaint.slice(0, 1_000);
  const [, code] =
    /(?:^|: |\b(?:http|status|code|error|answered|returned)\W{1,3})(40[13])\b/i.exec(start) ?? [];
  if (code) return Number(code);
  if (/\bunauthori[sz]ed\b|\bunauthenticated\b/i.test(start)) return 401;
  // "A forbidden character" says nothing of permissions, and must not pass for a denial.
  return /(?:^|[:"(] ?|\b(?:403|access) )forbidden\b(?! [a-z])/i.test(start) ? 403 : undefined;
}
