import { ToolmockError } from "../base/errors.js";
import { deepFreeze } from "../base/objects.js";
import { answerKey } from "./answer-key.js";
import { frozenDefinition } from "./definitions.js";
import type {
  CaseUsage,
  Coverage,
  Decision,
  DescribedCase,
  Explanation,
  FallbackUsed,
  KnownTool,
  McpServerDescription,
  RoutedDecision,
  TextRequest,
  ToolDefinition,
  ValueToShow,
} from "./generated/types.js";
import type { Engine as Handle } from "./generated/wasm/toolmock.js";
import type { ForkOverrides, MockOptions } from "./inputs.js";
import { fillLoader, type Sets } from "./loader.js";
import { callEngine } from "./refusal.js";
import { fromWireRequest, type WireRequest } from "./request.js";

/**
 * Gives the text to show in place of a user's value, or its own text to leave it. It sees the whole value, before
 * the engine cuts it short. If it throws, the value is hidden. It must not use the mocks that ask it.
 */
export type Mask = (value: ValueToShow) => string;

interface ToolEntry {
  tool: KnownTool;
  /** By the key that the wasm gives. Each is built the first time it is due. */
  decisions: Map<number, Decision>;
  /** Fetched when it is first needed. */
  definition?: ToolDefinition;
}

/** Makes plain data of the parts that users wrote: what is for MCP comes as JSON text, and headers as a Map. */
function asPlainData<T extends Decision>(decision: T): T {
  const { response } = decision;
  if (response?.content) response.content = JSON.parse(response.content as unknown as string);
  if (response?.mcp) response.mcp = JSON.parse(response.mcp as unknown as string);
  if (response?.rpcError?.data) response.rpcError.data = JSON.parse(response.rpcError.data as string);
  if (response?.headers)
    response.headers = Object.fromEntries(response.headers as unknown as Map<string, string>);
  return deepFreeze(decision);
}

/** An explanation comes as a Map, because the crate merges its decision's fields with its own. */
function explanationFrom(call: () => Map<string, unknown>): Explanation {
  return asPlainData(Object.fromEntries(callEngine(call)) as unknown as Explanation);
}

/** Carries calls to one `Mocks` of the Rust engine. */
export class Engine {
  #handle: Handle | undefined;
  readonly #tools: Map<string, ToolEntry>;

  constructor(handle: Handle, tools?: Map<string, ToolEntry>) {
    this.#handle = handle;
    this.#tools =
      tools ??
      new Map((handle.tools() as KnownTool[]).map((tool) => [tool.name, { tool, decisions: new Map() }]));
  }

  /** Throws `MockSetError` with every error of the sets and options. */
  static load(sets: Sets, options: MockOptions = {}): Engine {
    return new Engine(callEngine(() => fillLoader(sets, options).load()));
  }

  get handle(): Handle {
    if (this.#handle) return this.#handle;
    throw new ToolmockError(
      "disposed",
      "These mocks were disposed. Create new ones, or fork them beforehand.",
    );
  }

  tools(): KnownTool[] {
    return Array.from(this.#tools.values(), (entry) => entry.tool);
  }

  tool(name: string): KnownTool | undefined {
    return this.#tools.get(name)?.tool;
  }

  /** True for a tool that nothing is known of. */
  mayWrite(name: string): boolean {
    return this.tool(name)?.mayWrite ?? true;
  }

  definition(name: string): ToolDefinition | undefined {
    const entry = this.#tools.get(name);
    if (!entry?.tool.defined) return undefined;
    entry.definition ??= frozenDefinition(this.handle.definition(name));
    return entry.definition;
  }

  /** What each set that is now tried says under `mcp`, in the order tried. */
  mcpDescriptions(): McpServerDescription[] {
    return (this.handle.mcp_descriptions() as string[]).map((json) => JSON.parse(json));
  }

  decide(tool: string, args: string): Decision {
    const entry = this.#tools.get(tool);
    if (entry === undefined) return this.#decideInFull(tool, args);
    const key = answerKey(this.handle, entry.tool.id, args);
    let decision = entry.decisions.get(key);
    if (decision === undefined) {
      decision = this.#decideInFull(tool, args);
      if (key >= 0) entry.decisions.set(key, decision);
    }
    return decision;
  }

  #decideInFull(tool: string, args: string): Decision {
    return asPlainData(callEngine<Decision>(() => this.handle.decide(tool, args)));
  }

  decideRequest(given: TextRequest | WireRequest): RoutedDecision {
    const request = Array.isArray(given) ? fromWireRequest(given) : given;
    const routed = callEngine<RoutedDecision>(() => this.handle.decide_request(request));
    return { ...routed, decision: asPlainData(routed.decision) };
  }

  /** Advances the counters and state for the latest decision. */
  commit(): void {
    this.handle.commit();
  }

  explain(tool: string, args: string): Explanation {
    return explanationFrom(() => this.handle.explain(tool, args));
  }

  explainRequest(request: TextRequest): Explanation {
    return explanationFrom(() => this.handle.explain_request(request));
  }

  explanationText(tool: string, args: string, mask?: Mask): string {
    return callEngine(() => this.handle.explanation_text(tool, args, mask));
  }

  requestExplanationText(request: TextRequest, mask?: Mask): string {
    return callEngine(() => this.handle.request_explanation_text(request, mask));
  }

  usage(): CaseUsage[] {
    return this.handle.usage();
  }

  describedCases(mask?: Mask): DescribedCase[] {
    return this.handle.described_cases(mask);
  }

  /** Which of the arguments in `outline` were looked at by a case that was tried. */
  coverage(tool: string, outline: string, fallbacks: FallbackUsed[]): Coverage {
    return this.handle.coverage(tool, outline, fallbacks);
  }

  step(name: string | null): void {
    callEngine(() => this.handle.step(name));
  }

  reset(): void {
    this.handle.reset();
  }

  fork(overrides?: ForkOverrides): Engine {
    if (overrides === undefined) return new Engine(this.handle.fork(), this.#tools);
    return new Engine(
      callEngine(() => fillLoader(overrides.sets ?? [], overrides).load_as_fork(this.handle)),
    );
  }

  free(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }
}
