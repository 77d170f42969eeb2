// The real calls of `toolmock edit`. The page also disables unsafe calls, but only the checks here are relied on.

import { createMocks } from "../../api/mocks.js";
import { ToolmockError } from "../../base/errors.js";
import { readToolDefinitions } from "../../engine/definitions.js";
import type { MockResponse, ToolDefinition } from "../../engine/generated/types.js";
import { toTextRequest } from "../../engine/request.js";
import { mayWrite, splitRoute } from "../../engine/rules.js";
import { fileErrors, isScenario, isToolsFile, roughFields } from "../../features/authoring/files.js";
import { type RealAnswer, withoutCredentials } from "../../features/authoring/real-answer.js";
import type { LibraryStorage } from "../../features/authoring/storage.js";
import { scriptedMcpResult } from "../../features/real/mcp-result.js";
import { askModel, type ModelEndpoint } from "../../features/real/model.js";
import { readOnlyGet } from "../../features/real/read-only.js";
import { bodyText } from "../../features/recording/clean.js";
import { printRedaction } from "../../features/recording/options.js";
import type { RedactOptions } from "../../redact/redactor.js";
import { sessionOf } from "../../session/session.js";
import type { McpSource } from "./mcp-source.js";

export interface ServiceSettings {
  /** The tool definitions of --tools, or else those of the MCP server. */
  toolsText: string | undefined;
  baseUrl: string | undefined;
  headers: Record<string, string>;
  model: ModelEndpoint | undefined;
  mcp: McpSource | undefined;
  redaction: RedactOptions;
}

interface AskedCall {
  tool: string;
  args: string;
  request: string | undefined;
}

const refused = (message: string) => new ToolmockError("refused", message);
const notReadOnly = (tool: string) =>
  refused(`${tool} is not marked read-only, so calling it could change real data.`);

export class RealServices {
  readonly toolsText: string | undefined;
  readonly canSuggest: boolean;
  readonly baseUrl: string | undefined;
  readonly #settings: ServiceSettings;
  readonly #definitions: ToolDefinition[];
  readonly #folder: LibraryStorage;

  constructor(settings: ServiceSettings, folder: LibraryStorage) {
    this.#folder = folder;
    this.#settings = settings;
    this.#definitions = settings.toolsText === undefined ? [] : readToolDefinitions(settings.toolsText);
    this.toolsText = settings.toolsText;
    this.baseUrl = settings.baseUrl;
    this.canSuggest = settings.model !== undefined;
  }

  suggest(prompt: string, signal: AbortSignal): Promise<string> {
    const { model } = this.#settings;
    if (!model) throw refused("No model is set. Start toolmock edit with --suggest-url and --suggest-model.");
    return askModel(model, prompt, signal);
  }

  get(call: AskedCall, signal: AbortSignal): Promise<RealAnswer> {
    return this.#cleaned(call, this.#get(call, signal));
  }

  sample(call: AskedCall, signal: AbortSignal): Promise<RealAnswer> {
    return this.#cleaned(call, this.#sample(call, signal));
  }

  /** An answer or an error may repeat a credential that was sent with the call, and the page must not get it. */
  async #cleaned({ tool, args }: AskedCall, answering: Promise<MockResponse>): Promise<RealAnswer> {
    const { headers, redaction } = this.#settings;
    const request = toTextRequest({ method: "GET", url: "/", headers });
    const clean = (result: MockResponse) => withoutCredentials({ tool, args, result, request }, redaction);
    const answer = clean(
      await answering.catch((error: Error) => {
        const message = bodyText(clean({ text: error.message }));
        throw error instanceof ToolmockError ? new ToolmockError(error.code, message) : new Error(message);
      }),
    );
    for (const removed of answer.redactions) printRedaction(removed);
    return answer;
  }

  /** The tools that a file of the folder says may write. Such a file can only forbid a call, never allow one. */
  async #writersInFolder(): Promise<ToolDefinition[]> {
    const texts = (await this.#folder.list()).flatMap(({ text }) => {
      if (isScenario(text)) return JSON.stringify(roughFields(text)?.tools ?? null);
      // A file that does not load as a set may hold tool definitions.
      return fileErrors(text).length > 0 ? text : [];
    });
    const writers = texts
      .filter(isToolsFile)
      .flatMap((text) => readToolDefinitions(text))
      .filter(({ readOnly }) => !readOnly);
    return writers.filter(({ name }) => !this.#definitions.some((given) => given.name === name));
  }

  /** A tool's definition overrules what the page says of it. */
  async #get({ tool, args, request }: AskedCall, signal: AbortSignal): Promise<MockResponse> {
    const { baseUrl, headers } = this.#settings;
    const definition = this.#definitions.find(({ name }) => name === tool);
    if (definition?.kind === "mcp") throw refused(`${tool} is an MCP tool, not an HTTP GET.`);
    const route = definition?.request ?? request;
    const { method, origin } = route === undefined ? {} : splitRoute(route);
    if (method && mayWrite({ defined: definition?.readOnly, method })) throw notReadOnly(tool);
    if (route && !origin && !baseUrl)
      throw refused(`${route} names no host. Start toolmock edit with --base-url.`);
    // A set file could name any host, so the user's headers go only to a host from --base-url or from the definitions.
    const isTrusted = baseUrl !== undefined || definition?.request !== undefined;
    const writers = await this.#writersInFolder();
    if (writers.some(({ name }) => name === tool)) throw notReadOnly(tool);
    // `readOnlyGet` needs only the routes, and which of them belong to tools that may write.
    const routes = [...writers, ...this.#definitions].map(
      ({ name, kind, request: own, otherRequests, readOnly }) =>
        [name, { name, kind, request: own, otherRequests, readOnly }] as const,
    );
    const mocks = createMocks([], routes.length > 0 ? { tools: [...new Map(routes).values()] } : {});
    return readOnlyGet(tool, route, args, {
      baseUrl,
      headers: isTrusted ? headers : {},
      session: sessionOf(mocks),
      inputSchema: definition?.inputSchema,
      signal,
    }).finally(() => mocks.dispose());
  }

  async #sample(call: AskedCall, signal: AbortSignal): Promise<MockResponse> {
    const { mcp } = this.#settings;
    const definition = this.#definitions.find(({ name }) => name === call.tool);
    if (definition?.request ?? call.request) return this.#get(call, signal);
    if (!mcp) {
      throw refused(
        `toolmock edit cannot reach ${call.tool}. For an MCP tool, start it with --mcp-url or -- COMMAND.`,
      );
    }
    const { connection, tools } = await mcp.reach();
    const offered = tools.find(({ name }) => name === call.tool);
    if (!offered) throw refused(`The MCP server has no tool ${call.tool}.`);
    // Here the server must say so itself, even of a tool whose definition does.
    const hinted = offered.annotations?.readOnlyHint === true;
    if (mayWrite({ defined: definition?.readOnly, hinted })) {
      throw notReadOnly(call.tool);
    }
    const result = await connection.callTool(call.tool, JSON.parse(call.args.trim() || "{}"), { signal });
    return scriptedMcpResult(result);
  }
}
