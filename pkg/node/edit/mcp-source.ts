// The MCP server that `toolmock edit` fetches samples from. It may be restarted while the editor stays open.

import { ToolmockError } from "../../base/errors.js";
import type { McpConnection } from "../mcp-client.js";

type Tools = Awaited<ReturnType<McpConnection["listTools"]>>;

export class McpSource {
  readonly #connect: () => Promise<McpConnection>;
  #connection: Promise<McpConnection> | undefined;

  constructor(connect: () => Promise<McpConnection>) {
    this.#connect = connect;
  }

  /** A connection that has just listed its tools. Only the listing is tried again, so no tool is called twice. */
  async reach(): Promise<{ connection: McpConnection; tools: Tools }> {
    const isNew = this.#connection === undefined;
    const opening = (this.#connection ??= this.#connect());
    try {
      const connection = await opening;
      return { connection, tools: await connection.listTools() };
    } catch (error) {
      if (this.#connection === opening) await this.close();
      if (isNew || !(error instanceof ToolmockError)) throw error;
      return this.reach();
    }
  }

  async close(): Promise<void> {
    const closing = this.#connection;
    this.#connection = undefined;
    await closing?.then((connection) => connection.close()).catch(() => {});
  }
}
