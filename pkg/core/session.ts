import { checkArguments } from "../definitions/validate.js";
import type { Engine } from "../engine/engine.js";
import { toWireRequest, type WireRequest } from "../engine/request.js";
import type { Decision, ToolDefinition } from "../generated/types.js";
import { LiveLog } from "../record/live-log.js";
import { Waits } from "../transport/wait.js";
import { ToolmockError } from "./errors.js";
import { deepFreeze } from "./freeze.js";
import { isFailure, Journal } from "./journal.js";
import { argumentText, copyArguments } from "./json-text.js";
import type { Call, LiveResult, MockRequest, Via } from "./types.js";

/** Gives the call with another decision, or nothing to leave it as it is. */
export type Diversion = (call: Call) => Call | undefined;

/** What every way in shares behind one `Mocks`: its engine and its journal. */
export class Session {
  readonly engine: Engine;
  readonly waits: Waits = new Waits();
  journal: Journal = new Journal();
  liveLog: LiveLog = new LiveLog();
  #diversion: Diversion | undefined;

  constructor(engine: Engine) {
    this.engine = engine;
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
    return this.#commit(call, () => this.engine.explanationText(tool, rawArgs));
  }

  /** The same for an HTTP request. */
  callRequest(request: MockRequest): Call {
    const wire = toWireRequest(request);
    const sent = Object.freeze({ method: wire[0].toUpperCase(), url: wire[1] });
    let routed;
    try {
      routed = this.engine.decideRequest(wire);
    } catch (error) {
      const tool = `${sent.method} ${sent.url.split("?")[0]}`;
      throw this.#refuse({ tool, rawArgs: "", via: "http", request: sent }, error);
    }
    const { decision, rawArgs } = routed;
    const args = copyArguments(rawArgs, rawArgs);
    const call: Call = { tool: decision.tool, args, rawArgs, via: "http", decision, request: sent };
    return this.#commit(call, () => this.engine.explainRequest(wire).text, wire);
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
    Object.assign(call, { explanation });
    this.journal.onChange?.(call);
  }

  /** Notes what the real tool did with a live call. Every way in reports here. */
  settleLive(call: Call, live: LiveResult): void {
    Object.assign(call, { live });
    this.journal.onChange?.(call);
    this.liveLog.settled(call);
    this.journal.tally().settle(call);
  }

  /** For as long as an execution check runs. A call that is diverted moves no counter. */
  divert(diversion: Diversion | undefined): void {
    this.#diversion = diversion;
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
    this.journal = new Journal();
    this.liveLog = new LiveLog();
  }

  #commit(call: Call, explain: () => string, request?: WireRequest): Call {
    const diverted = this.#diversion?.(call);
    const needsExplaining = call.decision.outcome === "blocked" || call.decision.malformedArgs;
    const entry = diverted ?? (needsExplaining ? { ...call, explanation: explain() } : call);
    const inputSchema = this.definition(call.tool)?.inputSchema;
    const schema = inputSchema && checkArguments(inputSchema, call.rawArgs);
    if (schema) Object.assign(entry, { schema: deepFreeze(schema) });
    deepFreeze(entry.args);
    if (!diverted) this.engine.commit();
    this.journal.add(entry);
    if (entry.decision.outcome === "live") this.liveLog.add(entry, request);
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
