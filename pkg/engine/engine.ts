import { ToolmockError } from "../base/errors.js";
import { deepFreeze } from "../base/objects.js";
import { answerKey } from "./answer-key.js";
import { crossing, fromWasm } from "./crossing.js";
import type {
  CaseUsage,
  Decision,
  Explanation,
  KnownTool,
  RoutedDecision,
  ToolDefinition,
} from "./generated/types.js";
import type { Engine as Handle } from "./generated/wasm/toolmock.js";
import type { ForkOverrides, MockOptions } from "./inputs.js";
import { fillLoader, type Sets } from "./loader.js";
import type { WireRequest } from "./request.js";

interface ToolEntry {
  number: number;
  tool: KnownTool;
  /** By the key that the wasm gives. Each is built the first time it is due. */
  decisions: Map<number, Decision>;
  /** Fetched when it is first needed. */
  definition?: ToolDefinition;
}

/** MCP content crosses as JSON text, the form in which the crate gives it. */
function finished<T extends Decision>(decision: T): T {
  const { response } = decision;
  if (response?.content) response.content = JSON.parse(response.content as unknown as string);
  return deepFreeze(decision);
}

/** Carries calls to one `Mocks` of the Rust core. */
export class Engine {
  #handle: Handle | undefined;
  readonly #tools: Map<string, ToolEntry>;

  constructor(handle: Handle, tools?: Map<string, ToolEntry>) {
    this.#handle = handle;
    this.#tools =
      tools ??
      new Map(
        fromWasm<KnownTool[]>(() => handle.tools()).map((tool, number) => [
          tool.name,
          { number, tool, decisions: new Map() },
        ]),
      );
  }

  /** Throws `MockSetError` with every error of the sets and options. */
  static load(sets: Sets, options: MockOptions = {}): Engine {
    return new Engine(crossing(() => fillLoader(sets, options).load()));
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

  definition(name: string): ToolDefinition | undefined {
    const entry = this.#tools.get(name);
    if (!entry?.tool.defined) return undefined;
    entry.definition ??= deepFreeze(fromWasm<ToolDefinition>(() => this.handle.definition(name)));
    return entry.definition;
  }

  decide(tool: string, args: string): Decision {
    const entry = this.#tools.get(tool);
    if (entry === undefined) return this.#describe(tool, args);
    const key = answerKey(this.handle, entry.number, args);
    let decision = entry.decisions.get(key);
    if (decision === undefined) {
      decision = this.#describe(tool, args);
      if (key >= 0) entry.decisions.set(key, decision);
    }
    return decision;
  }

  #describe(tool: string, args: string): Decision {
    return finished(fromWasm<Decision>(() => this.handle.decide(tool, args)));
  }

  decideRequest(request: WireRequest): RoutedDecision {
    const routed = fromWasm<RoutedDecision>(() => this.handle.decide_request(...request));
    return { ...routed, decision: finished(routed.decision) };
  }

  /** Advances the counters and state for the latest decision. */
  commit(): void {
    this.handle.commit();
  }

  explain(tool: string, args: string): Explanation {
    return finished(fromWasm<Explanation>(() => this.handle.explain(tool, args, false)));
  }

  explanationText(tool: string, args: string): string {
    return crossing(() => this.handle.explain(tool, args, true));
  }

  explainRequest(request: WireRequest): Explanation {
    return finished(fromWasm<Explanation>(() => this.handle.explain_request(...request)));
  }

  usage(): CaseUsage[] {
    return fromWasm(() => this.handle.usage());
  }

  step(name: string | null): void {
    crossing(() => this.handle.step(name));
  }

  reset(): void {
    this.handle.reset();
  }

  fork(overrides?: ForkOverrides): Engine {
    if (overrides === undefined) return new Engine(this.handle.fork(), this.#tools);
    return new Engine(crossing(() => fillLoader(overrides.sets ?? [], overrides).load_as_fork(this.handle)));
  }

  free(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }
}
