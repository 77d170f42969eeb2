import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/server";
import { readLines } from "../../node/mcp-process.js";
import type { Session } from "../../session/session.js";
import { messageText, parseMessage } from "./exact-json.js";
import type { McpOptions } from "./options.js";
import type { Message } from "./rpc.js";
import { serveOnTransport } from "./transport.js";

/** How long calls may go on once the input has ended. */
export const GRACE_MS = 1000;

/** Serves until the input ends and every call is answered, a signal comes, or a `reset` fault ends it. */
export function serveOnStdio(session: Session, options: McpOptions): Promise<void> {
  const transport = new LineTransport(() => {
    process.once("beforeExit", () => void transport.close());
    setTimeout(() => void transport.close(), GRACE_MS).unref();
  });
  return new Promise((resolve) => {
    transport.onclose = resolve;
    serveOnTransport(session, options, transport);
  });
}

/** The SDK's own stdio transport loses the arguments' text, ignores a bad line, and closes as the input ends. */
export class LineTransport implements Transport {
  /** This also gets an `Unreadable`, for a line that is not JSON. */
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #onInputEnd: () => void;
  #isClosed = false;

  constructor(onInputEnd: () => void) {
    this.#onInputEnd = onInputEnd;
  }

  async start(): Promise<void> {
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void this.close());
    readLines(process.stdin, (line) => this.onmessage?.(parseMessage(line) as JSONRPCMessage));
    process.stdin.once("end", this.#onInputEnd);
  }

  async send(message: object): Promise<void> {
    if (!this.#isClosed) process.stdout.write(`${messageText(message as Message)}\n`);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    process.stdin.destroy();
    this.onclose?.();
  }
}
