import type { MockResponse } from "../../engine/generated/types.js";

/**
 * Names a failure that says nothing of the call, because the same call may succeed later or with another key.
 * A recorder that replays what it has must not keep such a response, or it would never ask again.
 */
export function passingFailure({ status = 200, fault }: MockResponse): string | undefined {
  if (status === 401 || status === 403 || status === 407) return `a refused key (status ${status})`;
  if (status === 429) return "a rate limit (status 429)";
  if (status === 408 || status >= 500) return `an outage (status ${status})`;
  return fault === undefined ? undefined : "a network failure";
}
