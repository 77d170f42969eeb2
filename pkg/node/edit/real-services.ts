// The real calls of `toolmock edit`. The page's locks are a courtesy: these are the ones that count.

import { ToolmockError } from "../../base/errors.js";
import { readToolDefinitions } from "../../engine/definitions.js";
import type { MockResponse, ToolDefinition } from "../../engine/generated/types.js";
import { mayWrite, splitRoute } from "../../engine/rules.js";
import { scriptedMcpResult } from "../../features/real/mcp-result.js";
import { askModel, type ModelEndpoint } from "../../features/real/model.js";
import { readOnlyGet } from "../../features/real/read-only-get.js";
import { cleanResponse } from "../../features/recording/clean.js";
import { type RedactOptions, Redactor } from "../../redact/redactor.js";
import type { McpConnection } from "../mcp-client.js";

export interface ServiceSettings {
  /** The tool definitions of --tools, or else those of the MCP server. */
  toolsText: string | undefined;
  baseUrl: string | undefined;
  headers: Record<string, string>;
  model: ModelEndpoint | undefined;
  mcp: McpConnection | undefined;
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

/** An answer may repeat a credential that was sent with the call, and the page must not get it. */
function withoutCredentials(answer: MockResponse, { headers, redaction }: ServiceSettings): MockResponse {
  const redactor = new Redactor(redaction);
  for (const value of Object.values(headers)) redactor.learn(value);
  return cleanResponse(answer, redactor).response;
}

export class RealServices {
  readonly toolsText: string | undefined;
  readonly canSuggest: boolean;
  readonly #settings: ServiceSettings;
  readonly #definitions: ToolDefinition[];

  constructor(settings: ServiceSettings) {
    this.#settings = settings;
    this.#definitions = settings.toolsText === undefined ? [] : readToolDefinitions(settings.toolsText);
    this.toolsText = settings.toolsText;
    this.canSuggest = settings.model !== undefined;
  }

  suggest(prompt: string, signal: AbortSignal): Promise<string> {
    const { model } = this.#settings;
    if (!model) throw refused("No model is set. Start toolmock edit with --suggest-url and --suggest-model.");
    return askModel(model, prompt, signal);
  }

  /** A tool's definition overrules what the page says of it. */
  async get({ tool, args, request }: AskedCall, signal: AbortSignal): Promise<MockResponse> {
    const { baseUrl, headers } = this.#settings;
    const definition = this.#definitions.find(({ name }) => name === tool);
    if (definition?.kind === "mcp") throw refused(`${tool} is an MCP tool, not an HTTP GET.`);
    if (definition?.request !== undefined && !definition.readOnly) throw notReadOnly(tool);
    const route = definition?.request ?? request;
    const origin = route && splitRoute(route).origin;
    if (route && !origin && !baseUrl)
      throw refused(`${route} names no host. Start toolmock edit with --base-url.`);
    // A set is only a file, and could name any host.
    const isTrusted = baseUrl !== undefined || definition?.request !== undefined;
    const answer = await readOnlyGet(tool, route, args, {
      baseUrl,
      headers: isTrusted ? headers : {},
      signal,
    });
    return withoutCredentials(answer, this.#settings);
  }

  async sample(call: AskedCall, signal: AbortSignal): Promise<MockResponse> {
    const { mcp } = this.#settings;
    const definition = this.#definitions.find(({ name }) => name === call.tool);
    if (definition?.request ?? call.request) return this.get(call, signal);
    if (!mcp) {
      throw refused(
        `toolmock edit cannot reach ${call.tool}. For an MCP tool, start it with --mcp-url or -- COMMAND.`,
      );
    }
    const offered = (await mcp.listTools()).find(({ name }) => name === call.tool);
    if (!offered) throw refused(`The MCP server has no tool ${call.tool}.`);
    // Here the server must say so itself, even of a tool whose definition does.
    const hinted = offered.annotations?.readOnlyHint === true;
    if (mayWrite({ defined: definition?.readOnly, hinted })) {
      throw notReadOnly(call.tool);
    }
    const result = await mcp.callTool(call.tool, JSON.parse(call.args.trim() || "{}"), { signal });
    return withoutCredentials(scriptedMcpResult(result), this.#settings);
  }
}
