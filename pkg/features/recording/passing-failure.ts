import type { MockResponse } from "../../engine/generated/types.js";

/** The codes of Node's network errors, and those of undici, which is behind its `fetch`. */
const NETWORK_CODES = /^(ECONN\w+|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EPIPE|E(NET|HOST)UNREACH|UND_ERR_\w+)$/;

/**
 * Names a failure that says nothing of the call, because the same call may succeed later or with another key.
 * A recorder that replays what it has must not keep such a response, or it would never ask again.
 */
export function passingFailure(result: MockResponse): string | undefined {
  const { name, code, cause } = result.js?.error ?? {};
  const status = statusOf(result);
  if (isKeyRefused(result)) return `a refused key (status ${status})`;
  if (status === 429) return "a rate limit (status 429)";
  if (status === 408 || status >= 500) return `an outage (status ${status})`;
  const isUnreachable = [code, Object(cause).code].some((one) => NETWORK_CODES.test(String(one)));
  return result.fault || isUnreachable || name === "TimeoutError" ? "a network failure" : undefined;
}

export function isKeyRefused(result: MockResponse): boolean {
  return [401, 403, 407].includes(statusOf(result));
}

/** An HTTP response's status, or the one that an API client put on the error it threw. */
export function statusOf({ status, js }: MockResponse): number {
  const thrown = js?.error ?? {};
  return Number(status ?? thrown.status ?? thrown.statusCode ?? Object(thrown.response).status);
}
