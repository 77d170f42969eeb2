// The mock server. The SDK handles the handshake and the protocol, and the sets answer the calls.

import { ProtocolError, Server, type ServerCapabilities } from "@modelcontextprotocol/server";
import { version } from "../../../package.json";
import type { Session } from "../../session/session.js";
import { answerCall, type Exchange } from "./call.js";
import { describedServer, LISTS, offeredTools, toMcpTool } from "./listing.js";
import type { McpOptions } from "./options.js";
import { journalRefusal } from "./refusals.js";
import { type Answer, CODES, type Fields, isCall, type Message } from "./rpc.js";

/**
 * Watches the calls of one connection or one POST as they enter and leave the SDK. It journals the calls that the
 * SDK refuses before any handler runs. It also restores the error codes and fields that the SDK changes.
 */
export class Conversation {
  readonly #session: Session;
  readonly #options: McpOptions;
  readonly #drop: Exchange["drop"];
  /** Calls that came in, and that the SDK has not handed over yet. */
  readonly #waiting: Message[] = [];
  /** The answers that the SDK has yet to send, by request id. */
  readonly #answers = new Map<unknown, Answer[]>();

  /** `drop` is how a `reset` fault breaks the connection. */
  constructor(session: Session, options: McpOptions, drop: Exchange["drop"]) {
    this.#session = session;
    this.#options = options;
    this.#drop = drop;
  }

  incoming(message: Message): void {
    if (isCall(message)) this.#waiting.push(message);
  }

  /** What to send in place of the SDK's message. */
  outgoing(message: Message): Message {
    if (message.method !== undefined) return message;
    const answer = this.#answers.get(message.id)?.shift();
    if (this.#answers.get(message.id)?.length === 0) this.#answers.delete(message.id);
    if (!answer) {
      if (message.error) journalRefusal(this.#session, this.#take(message.id), message.error.message);
      return message;
    }
    const { structuredContent } = "result" in answer ? answer.result : ({} as Fields);
    if ("error" in answer) return { jsonrpc: "2.0", id: message.id, ...answer };
    return structuredContent ? { ...message, result: { ...message.result, structuredContent } } : message;
  }

  /** Journals the calls that will never be handed over. */
  end(reason: string): void {
    journalRefusal(this.#session, this.#waiting.splice(0), reason);
  }

  server(era: "legacy" | "modern"): Server {
    const session = this.#session;
    const described = describedServer(session);
    const { name, instructions = described.instructions } = this.#options;
    const info = { name: "toolmock", version, ...described.serverInfo, ...(name !== undefined && { name }) };
    const server = new Server(info, { capabilities: capabilitiesOf(session), instructions });
    // A registered handler never sees a request that the SDK finds invalid, and its result loses unknown fields.
    server.fallbackRequestHandler = async ({ id, method }, { mcpReq: { signal } }) => {
      const request = isCall({ method }) ? this.#take(id) : undefined;
      const family = method.replace(/\/.*/, "");
      // A stub may have added resources or prompts since the client connected.
      if (
        family === "tools" ||
        Object.hasOwn(capabilitiesOf(session), family === "completion" ? "completions" : family)
      ) {
        if (request) return this.#answer(request, era === "modern", signal);
        const result = fixedResult(session, this.#options, method, era === "modern");
        if (result) return result;
      }
      if (request)
        journalRefusal(session, request, `The server has no ${family}, since no set or stub mocks any.`);
      throw new ProtocolError(CODES.methodNotFound, "Method not found");
    };
    return server;
  }

  #take(id: unknown): Message | undefined {
    const index = this.#waiting.findIndex((message) => message.id === id);
    return index < 0 ? undefined : this.#waiting.splice(index, 1)[0];
  }

  async #answer(request: Message, isModern: boolean, signal: AbortSignal): Promise<Fields> {
    const { live, tools, timeoutCapMs } = this.#options;
    const forward = live && request.method === "tools/call" ? forwardBy(live, signal) : undefined;
    const exchange = {
      session: this.#session,
      drop: this.#drop,
      request,
      isModern,
      tools,
      timeoutCapMs,
      signal,
      forward,
    };
    const answer = await answerCall(exchange);
    if (!signal.aborted) this.#answers.set(request.id, [...(this.#answers.get(request.id) ?? []), answer]);
    if ("error" in answer) throw new ProtocolError(answer.error.code, answer.error.message);
    return answer.result;
  }
}

/** Resources and prompts are offered only by sets that have some. */
function capabilitiesOf(session: Session): ServerCapabilities {
  const { resources, resourceTemplates, prompts } = describedServer(session);
  const hasResources = Boolean(resources ?? resourceTemplates ?? session.engine.tool("resources/read"));
  const hasPrompts = Boolean(prompts ?? session.engine.tool("prompts/get"));
  return {
    tools: {},
    logging: {},
    ...(hasResources && { resources: { subscribe: true } }),
    ...(hasPrompts && { prompts: {} }),
    ...((hasResources || hasPrompts) && { completions: {} }),
  };
}

/** The result of a request that no case decides. A subscription is accepted, but no notification ever follows. */
function fixedResult(
  session: Session,
  { tools }: McpOptions,
  method: string,
  isModern: boolean,
): Fields | undefined {
  if (method === "tools/list")
    return { tools: offeredTools(session, tools).map((tool) => toMcpTool(tool, isModern)) };
  if (method === "resources/subscribe" || method === "resources/unsubscribe") return {};
  if (method === "completion/complete") return { completion: { values: [] } };
  if (!Object.hasOwn(LISTS, method)) return undefined;
  const [list] = LISTS[method as keyof typeof LISTS];
  return { [list]: describedServer(session)[list] ?? [] };
}

/** An error with an integer `code` is the real server's own answer. */
function forwardBy(live: NonNullable<McpOptions["live"]>, signal: AbortSignal): Exchange["forward"] {
  return async (call) => {
    try {
      return { result: { ...(await live(call.tool, JSON.parse(call.rawArgs), signal)) } };
    } catch (thrown) {
      const { code, message = String(thrown), data } = Object(thrown) as Fields;
      if (!Number.isInteger(code) || signal.aborted) throw thrown;
      // A client of SDK 1.x puts the code before the server's own message.
      const own = String(message).replace(`MCP error ${String(code)}: `, "");
      return { error: { code: Number(code), message: own, ...(data !== undefined && { data }) } };
    }
  };
}
