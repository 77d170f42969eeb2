// The `passThrough` option: the places that a test may reach for real.

const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[^\s/\\:*@?#[\]]+)(?::(\d{1,5}))?$/i;

export class PassThroughList {
  readonly #origins = new Set<string>();
  /** Hosts, hosts with a port, and the paths of sockets. */
  readonly #addresses = new Set<string>();

  constructor(entries: readonly string[] = []) {
    if (!Array.isArray(entries))
      throw new TypeError('passThrough must be a list, such as ["https://api.example"].');
    for (const entry of entries) {
      const origin = wholeOrigin(entry);
      if (origin) this.#origins.add(origin);
      else this.#addresses.add(listedAddress(entry));
    }
  }

  /** Whether HTTP requests may go to the URL's origin. */
  hasUrl(url: string): boolean {
    if (this.#origins.size + this.#addresses.size === 0 || !URL.canParse(url)) return false;
    const parsed = new URL(url);
    return this.#origins.has(parsed.origin) || this.hasAddress(addressOf(parsed));
  }

  /** Whether any protocol may go to `host:port`, or to the socket at a path. */
  hasAddress(address: string): boolean {
    return this.#addresses.has(address) || this.#addresses.has(address.replace(/:\d+$/, ""));
  }
}

/** The URL's `host:port`, with the port that its scheme implies. */
export function addressOf({ protocol, hostname, port }: URL): string {
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

/** Gives nothing for a URL with a path or wildcard. Dropping that part would let through more than was meant. */
export function wholeOrigin(written: string): string | undefined {
  const url = /^https?:\/\/[^*]+$/i.test(written) && URL.canParse(written) ? new URL(written) : undefined;
  return url && url.href === `${url.origin}/` ? url.origin : undefined;
}

function listedAddress(entry: string): string {
  if (/^(\/|\\\\)/.test(entry)) return entry;
  const [, host, port] = (typeof entry === "string" && HOST_AND_PORT.exec(entry)) || [];
  if (host !== undefined && URL.canParse(`http://${host}:${port ?? ""}`)) {
    const { hostname } = new URL(`http://${host}`);
    return port === undefined ? hostname : `${hostname}:${Number(port)}`;
  }
  const example = wholeOrigin(/^https?:\/\/[^/]+/i.exec(entry)?.[0] ?? "") ?? "https://api.example";
  throw new TypeError(
    `passThrough takes whole origins with no path or wildcard, such as "${example}", or hosts, such as ` +
      `"localhost:5432". It cannot take ${JSON.stringify(entry)}.`,
  );
}
