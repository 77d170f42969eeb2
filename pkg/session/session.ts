import { ToolmockError } from "../base/errors.js";
import { argumentText, copyArguments } from "../base/json-text.js";
import { deepFreeze } from "../base/objects.js";
import type { Engine, Mask } from "../engine/engine.js";
import type { Decision, TextRequest, ToolDefinition } from "../engine/generated/types.js";
import type { MockRequest } from "../engine/inputs.js";
import { toTextRequest } from "../engine/request.js";
import type { RedactOptions } from "../redact/redactor.js";
import { checkArguments } from "../schema/validate.js";
import type { Call, LiveResult, Via } from "./call.js";
import { cleanCall, maskFor } from "./clean-call.js";
import { type Attachment, isFailure, Journal } from "./journal.js";
import { Waits } from "./waits.js";

/** Registered, so that an adapter from the CommonJS copy works on mocks from the ESM copy. */
export const SESSION: unique symbol = Symbol.for("toolmock.session");

/** How features and adapters reach what is behind a `Mocks`. */
export function sessionOf(mocks: object): Session {
  const session = (mocks as { [SESSION]?: Session } | undefined)?.[SESSION];
  if (!session) throw new TypeError("Expected the mocks that createMocks() or fork() returns.");
  return session;
}

/** Gives the call with another decision than the engine's, or nothing to leave it as it is. */
export type Override = (call: Call) => Call | undefined;

/** What every way in shares behind one `Mocks`: its engine and its journal. */
export class Session {
  readonly engine: Engine;
  readonly waits: Waits = new Waits();
  journal: Journal;
  readonly #attachments: Attachment[];
  #overrides: Override[] = [];
  #redaction: RedactOptions | undefined;
  readonly #maskedExplanations = new WeakMap<Call, string>();

  constructor(engine: Engine, attachments: readonly Attachment[]) {
    this.engine = engine;
    this.#attachments = [...attachments];
    this.journal = new Journal(attachments);
  }

  /** Attaches a feature to this journal, and to each that `reset()` starts. */
  attach(attachment: Attachment): void {
    this.#attachments.push(attachment);
    this.journal.listener(attachment);
  }

  /** Answers and journals a call. One that the engine refuses is journalled as blocked, and then thrown. */
  call(tool: string, args: unknown, via: Via): Call {
    let rawArgs = "";
    let decision: Decision;
    try {
      rawArgs = argumentText(args);
      decision = this.engine.decide(tool, rawArgs);
    } catch (error) {
      throw this.#refuse({ tool, rawArgs, via }, error);
    }
    const call = { tool, args: copyArguments(args, rawArgs), rawArgs, via, decision };
    return this.#commit(call, (mask) => this.engine.explanationText(tool, rawArgs, mask));
  }

  /** The same for an HTTP request. */
  callRequest(request: MockRequest): Call {
    const text = toTextRequest(request);
    const sent = Object.freeze({ method: text.method, url: text.url });
    let routed;
    try {
      routed = this.engine.decideRequest(text);
    } catch (error) {
      const tool = `${sent.method} ${sent.url.split("?")[0]}`;
      throw this.#refuse({ tool, rawArgs: "", via: "http", request: sent }, error);
    }
    const { decision, rawArgs } = routed;
    const args = copyArguments(rawArgs, rawArgs);
    const call: Call = { tool: decision.tool, args, rawArgs, via: "http", decision, request: sent };
    return this.#commit(call, (mask) => this.engine.requestExplanationText(text, mask), text);
  }

  /** Journals, as blocked, a call that a framework or server refused before any tool. No counter moves. */
  reject(tool: string, args: unknown, via: Via, reason: string, schema?: Call["schema"]): Call {
    const rawArgs = argumentText(args);
    const decision = Object.freeze({ tool, outcome: "blocked" } as const);
    const sent = { tool, args: deepFreeze(copyArguments(args, rawArgs)), rawArgs, via };
    const call = { ...sent, decision, rejected: reason, explanation: reason, ...(schema && { schema }) };
    this.journal.add(call);
    return call;
  }

  /** Makes `verify()` report a journalled call that its way in could not carry out. */
  fail(call: Call, explanation: string): void {
    if (!isFailure(call)) this.journal.addFailure(call);
    this.#maskedExplanations.delete(call);
    this.journal.amend(call, { explanation });
  }

  /** Notes what the real tool did with a live call. Every way in reports here. */
  settleLive(call: Call, live: LiveResult): void {
    this.journal.amend(call, { live });
  }

  /**
   * Lets `override` replace the engine's decisions, until the function that is returned is called. Only the latest
   * override is asked. A call whose decision was replaced moves no counter.
   */
  overrideDecisions(override: Override): () => void {
    this.#overrides.push(override);
    return () => void (this.#overrides = this.#overrides.filter((other) => other !== override));
  }

  /** Gives the function that makes each call from now on fit to write to a file or a log. */
  redactCalls(options: RedactOptions): (call: Call) => Call {
    this.#redaction = options;
    return (call) => {
      const explanation = this.#maskedExplanations.get(call);
      return cleanCall(explanation === undefined ? call : { ...call, explanation }, options);
    };
  }

  /** From the `tools` option, with the kind and request that the sets add. Frozen. */
  definition(tool: string): ToolDefinition | undefined {
    return this.engine.definition(tool);
  }

  definitions(): ToolDefinition[] {
    return this.engine.tools().flatMap(({ name }) => this.definition(name) ?? []);
  }

  reset(): void {
    this.engine.reset();
    this.waits.release();
    this.journal = new Journal(this.#attachments);
  }

  #commit(call: Call, explain: (mask?: Mask) => string, request?: TextRequest): Call {
    const overridden = this.#overrides.at(-1)?.(call);
    const needsExplaining = call.decision.outcome === "blocked" || call.decision.malformedArgs;
    const entry = overridden ?? (needsExplaining ? { ...call, explanation: explain() } : call);
    // It is worded now, while the state and counters are still those that the call met.
    if (this.#redaction && needsExplaining && !overridden)
      this.#maskedExplanations.set(entry, explain(maskFor(call, this.#redaction)));
    const inputSchema = this.definition(call.tool)?.inputSchema;
    const schema = inputSchema && checkArguments(inputSchema, call.rawArgs);
    if (schema) Object.assign(entry, { schema: deepFreeze(schema) });
    deepFreeze(entry.args);
    if (!overridden) this.engine.commit();
    this.journal.add(entry, request);
    return entry;
  }

  #refuse(call: Omit<Call, "args" | "decision">, error: unknown): unknown {
    if (error instanceof ToolmockError && error.code !== "disposed") {
      const decision = Object.freeze({ tool: call.tool, outcome: "blocked" } as const);
      this.journal.add({ ...call, args: undefined, decision, explanation: error.message });
    }
    return error;
  }
}
