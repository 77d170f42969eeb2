import { createInterface, type Interface } from "node:readline";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Session } from "../../session/session.js";
import { messageText, parseMessage } from "./exact-json.js";
import type { McpOptions } from "./options.js";
import { buildServer } from "./server.js";

/** How long calls may go on once the input has ended. */
const GRACE_MS = 1000;

/** Serves until the input ends and every call is answered, a signal comes, or a `reset` fault ends it. */
export async function serveOnStdio(session: Session, options: McpOptions): Promise<void> {
  const server = buildServer(session, options);
  const closed = new Promise<void>((resolve) => (server.onclose = resolve));
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void server.close());
  await server.connect(new LineTransport());
  await closed;
}

/** The SDK's own stdio transport loses the arguments' text, ignores a bad line, and misses the end of input. */
class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  #lines: Interface | undefined;
  #isClosed = false;

  async start(): Promise<void> {
    this.#lines = createInterface({ input: process.stdin, crlfDelay: Infinity });
    this.#lines.on("line", (line) => this.#receive(line.trim()));
    this.#lines.on("close", () => {
      process.once("beforeExit", () => void this.close());
      setTimeout(() => void this.close(), GRACE_MS).unref();
    });
  }

  #receive(line: string): void {
    if (line === "") return;
    let message: unknown;
    try {
      message = parseMessage(line);
    } catch {
      return this.#refuse(null, ErrorCode.ParseError, "Parse error: the line is not JSON");
    }
    const { data } = JSONRPCMessageSchema.safeParse(message);
    if (data) this.onmessage?.(data);
    else
      this.#refuse(
        Object(message).id ?? null,
        ErrorCode.InvalidRequest,
        "Invalid Request: not a JSON-RPC 2.0 message",
      );
  }

  #refuse(id: unknown, code: number, message: string): void {
    void this.send({ jsonrpc: "2.0", id, error: { code, message } } as JSONRPCMessage);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    process.stdout.write(`${messageText(message)}\n`);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#lines?.close();
    process.stdin.destroy();
    this.onclose?.();
  }
}
