import type { Session } from "../../session/session.js";
import type { RequestLine } from "../../http/request.js";

/** Whether a request is none of the mocks' business: its origin is listed and no tool's route fits it. */
export function passThroughTest(
  session: Session,
  listed: readonly string[] = [],
): (request: RequestLine) => boolean {
  if (!Array.isArray(listed))
    throw new TypeError('passThrough must be a list, such as ["https://api.example"].');
  const origins = new Set(listed.map(listedOrigin));
  return ({ method, url }) => {
    // These hold their own content, and reach no network.
    if (url.startsWith("data:") || url.startsWith("blob:")) return true;
    const isListed = origins.size > 0 && URL.canParse(url) && origins.has(new URL(url).origin);
    return isListed && !session.engine.decideRequest({ method, url, headers: [], body: "" }).routed;
  };
}

/** Nothing for a URL with a path or wildcard: dropping that would let through more, or less, than was meant. */
export function wholeOrigin(written: string): string | undefined {
  const url = /^https?:\/\/[^*]+$/i.test(written) && URL.canParse(written) ? new URL(written) : undefined;
  return url && url.href === `${url.origin}/` ? url.origin : undefined;
}

function listedOrigin(written: string): string {
  const origin = wholeOrigin(written);
  if (origin) return origin;
  const example = wholeOrigin(/^https?:\/\/[^/]+/i.exec(written)?.[0] ?? "") ?? "https://api.example";
  throw new TypeError(
    `passThrough takes whole origins with no path or wildcard, such as "${example}", not ${JSON.stringify(written)}.`,
  );
}
