// Adds the control routes to an HTTP server, and serves each fork that they make on a port of its own.

import type { IncomingMessage, ServerResponse } from "node:http";
import type { Mocks } from "../../api/types.js";
import { ToolmockError, unusable } from "../../base/errors.js";
import { toJsonText } from "../../base/json-text.js";
import { isObject } from "../../base/objects.js";
import { readBody } from "../../base/read-body.js";
import { exactUtf8, withoutBom } from "../../base/text.js";
import { limits } from "../../engine/rules.js";
import { closeSignal, type Handler, type RunningServer } from "../../node/loopback.js";
import { type ControlRequest, ROUTES } from "./routes.js";

const MAX_FORKS = 256;

/** An MCP server's address ends in `/mcp`, and a client may put the routes straight behind it. */
const PREFIX = /^(\/mcp)?\/__toolmock\//;

/** Failures that are not the fault of what was sent. */
const OWN_FAULTS = ["function-failed", "engine-failed", "cannot-listen"];

/** Starts a server for some mocks. `around` wraps the server's own request handler. */
export type Listen = (
  mocks: Mocks,
  port: number | undefined,
  around: (handle: Handler) => Handler,
) => Promise<RunningServer>;

export interface ListenOptions {
  /** The port to listen on. The default is any free port. */
  port?: number | undefined;
  /** Also answers the routes under `/__toolmock/`, for tests in another language. */
  control?: boolean | undefined;
}

export function listenWith(
  listen: Listen,
  mocks: Mocks,
  { port, control = false }: ListenOptions,
): Promise<RunningServer> {
  if (typeof control !== "boolean") throw new TypeError("control must be true or false.");
  return control ? new Controlled(listen, mocks).start(port) : listen(mocks, port, (handle) => handle);
}

/** The first server or one of its forks. Closing one closes the forks below it. */
class Controlled {
  readonly #listen: Listen;
  readonly #mocks: Mocks;
  readonly #parent: Controlled | undefined;
  /** All the first server's forks that are open, at any depth. */
  readonly #forks: Set<Controlled>;
  #started: Promise<RunningServer> | undefined;

  constructor(listen: Listen, mocks: Mocks, parent?: Controlled) {
    this.#listen = listen;
    this.#mocks = mocks;
    this.#parent = parent;
    this.#forks = parent ? parent.#forks : new Set();
  }

  async start(port?: number): Promise<RunningServer> {
    this.#started = this.#listen(
      this.#mocks,
      port,
      (handle) => (request, response) =>
        PREFIX.test(request.url ?? "") ? this.#answer(request, response) : handle(request, response),
    );
    return { url: (await this.#started).url, close: () => this.#end()() };
  }

  /** Counts this server and the forks below it as ended at once, and gives the function that closes them. */
  #end(): () => Promise<void> {
    this.#forks.delete(this);
    const below = [...this.#forks].filter((fork) => fork.#parent === this).map((fork) => fork.#end());
    const closeOwn = () =>
      this.#started?.then(
        (server) => server.close(),
        () => {},
      );
    return async () => void (await Promise.all([closeOwn, ...below].map((close) => close())));
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Any page on this machine may call the mocks, but none may read their journal or change them.
    if (request.headers.origin !== undefined)
      return send(request, response, 403, {
        error: "The control routes refuse a request that has an Origin.",
      });
    try {
      const path = (request.url ?? "").replace(PREFIX, "").replace(/\/?(\?.*)?$/, "");
      const [name, ...parameters] = path.split("/").map(decodeURIComponent);
      const key = [
        `${request.method} ${name}`,
        ...parameters.map((_, index) => (index ? "KEY" : "TABLE")),
      ].join("/");
      const route = ROUTES[key];
      if (!route) {
        const error = `There is no such control route. They are: ${Object.keys(ROUTES).join(", ")}.`;
        return send(request, response, 404, { error });
      }
      const answer = await route({
        mocks: this.#mocks,
        parameters,
        signal: closeSignal(response),
        serveFork: (overrides) => this.#serveFork(overrides),
        endFork: () => {
          if (!this.#parent) throw unusable("This server is no fork. Send this to a fork's own address.");
          response.once("close", this.#end());
        },
        ...(await bodyOf(request)),
      });
      send(request, response, 200, answer ?? {});
    } catch (error) {
      const { message = String(error), code = "" } = Object(error) as Partial<ToolmockError>;
      const isRefusal = [ToolmockError, TypeError, URIError].some((kind) => error instanceof kind);
      send(request, response, isRefusal && !OWN_FAULTS.includes(code) ? 400 : 500, { error: message });
    }
  }

  async #serveFork(overrides: Parameters<Mocks["fork"]>[0]): Promise<string> {
    if (this.#forks.size >= MAX_FORKS)
      throw new ToolmockError(
        "limit",
        `${MAX_FORKS} forks are open, which is the most. End each with DELETE fork.`,
      );
    const fork = new Controlled(this.#listen, this.#mocks.fork(overrides), this);
    this.#forks.add(fork);
    try {
      return (await fork.start()).url;
    } catch (error) {
      this.#forks.delete(fork);
      throw error;
    }
  }
}

async function bodyOf(request: IncomingMessage): Promise<Pick<ControlRequest, "body" | "text">> {
  const bytes = await readBody(request, limits().payloadBytes);
  // A PUT must have a body, because taking a forgotten one as {} would wipe the row.
  const missing = request.method === "PUT" ? "" : "{}";
  const sent = exactUtf8(bytes);
  if (sent === undefined) throw unusable("The body is not JSON in UTF-8.");
  const text = withoutBom(sent).trim() || missing;
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    throw unusable(`The body is not JSON in UTF-8: ${(error as Error).message}`);
  }
  if (!isObject(body)) throw unusable("The body must be a JSON object.");
  return { body, text };
}

function send(request: IncomingMessage, response: ServerResponse, status: number, answer: unknown): void {
  const json = `${toJsonText(answer, "The answer")}\n`;
  const headers = { "content-type": "application/json", "x-content-type-options": "nosniff" };
  response.writeHead(status, headers).end(json);
  // The rest of the body is drained, because a client that is still sending would not read the answer.
  request.removeAllListeners("readable").resume();
}
