import type { Session } from "../../session/session.js";

/** Whether a request is none of the mocks' business: its origin is listed and no tool's route fits it. */
export function passThroughTest(
  session: Session,
  listed: readonly string[] = [],
): (request: Request) => boolean {
  if (!Array.isArray(listed))
    throw new TypeError('passThrough must be a list, such as ["https://api.example"].');
  const origins = new Set(listed.map(originOf));
  return ({ method, url }) => {
    const { origin, protocol } = new URL(url);
    // These hold their own content, and reach no network.
    if (protocol === "data:" || protocol === "blob:") return true;
    return origins.has(origin) && !session.engine.decideRequest([method, url, [], ""]).routed;
  };
}

/** A path or wildcard is refused: dropping it would let through more, or less, than was meant. */
function originOf(written: string): string {
  const url = /^https?:\/\/[^*]+$/i.test(written) && URL.canParse(written) ? new URL(written) : undefined;
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw new TypeError(
    `passThrough takes whole origins with no path or wildcard, such as "${url?.origin ?? "https://api.example"}", ` +
      `not ${JSON.stringify(written)}.`,
  );
}
