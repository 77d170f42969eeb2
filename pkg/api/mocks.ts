import { argumentText } from "../base/json-text.js";
import { checkOptions } from "../base/options.js";
import { Engine } from "../engine/engine.js";
import type { Decision, Explanation } from "../engine/generated/types.js";
import {
  type ForkOverrides,
  MOCK_OPTIONS,
  type MockOptions,
  type MockRequest,
  type SetInput,
} from "../engine/inputs.js";
import type { MockSet } from "../engine/mock-set.js";
import type { RecordChange, Records } from "../engine/records.js";
import { toTextRequest } from "../engine/request.js";
import type { ToolsOf } from "../engine/tool-types.js";
import { confirm } from "../features/evidence/confirm.js";
import { report } from "../features/evidence/report.js";
import { TALLY } from "../features/evidence/tally.js";
import type { EffectProbe, EvidenceReport } from "../features/evidence/types.js";
import { mockFunction } from "../features/functions/mock-function.js";
import type { MockFunctionOptions } from "../features/functions/options.js";
import { LIVE_LOG } from "../features/recording/live-log.js";
import { recording } from "../features/recording/live.js";
import type { LearnOptions } from "../features/recording/options.js";
import { placeOfCall } from "../features/stubs/place.js";
import { startStub } from "../features/stubs/stub.js";
import { eventsOfSession } from "../features/timeline/events.js";
import { timelineOf } from "../features/timeline/timeline.js";
import type { Timeline } from "../features/timeline/types.js";
import type { VerifyOptions } from "../features/verify/types.js";
import { verify } from "../features/verify/verify.js";
import type { Call } from "../session/call.js";
import { type Inheritance, SESSION, Session } from "../session/session.js";
import { conversationOf } from "./runs.js";
import type { Mocks } from "./types.js";

/** Loads mock sets, which are tried in order. Throws `MockSetError` with all their errors. */
export function createMocks<Tools = unknown>(
  sets: SetInput | readonly SetInput[] = [],
  options: MockOptions & { tools?: Tools } = {},
): Mocks<ToolsOf<Tools>> {
  checkOptions("createMocks", options, MOCK_OPTIONS);
  return new LoadedMocks(Engine.load(sets, options)) as never;
}

export class LoadedMocks implements Mocks {
  readonly #session: Session;

  constructor(engine: Engine, inherited?: Inheritance) {
    this.#session = new Session(engine, [TALLY, LIVE_LOG], inherited);
  }

  get [SESSION](): Session {
    return this.#session;
  }

  get calls(): readonly Call[] {
    return this.#session.journal.calls;
  }

  get records(): Records {
    return this.#session.engine.records;
  }

  get state(): Mocks["state"] {
    return this.#session.engine.state();
  }

  changes(): RecordChange[] {
    return this.#session.engine.changes();
  }

  on(tool: string, when?: unknown, more?: unknown): never {
    const place = placeOfCall(LoadedMocks.prototype.on);
    return startStub(this.#session, this, { tool, when, more, place }) as never;
  }

  match(tool: string, args?: unknown): Decision {
    return this.#session.engine.decide(toolName(tool), argumentText(args));
  }

  explain(tool: string, args?: unknown): Explanation {
    return this.#session.engine.explain(toolName(tool), argumentText(args));
  }

  call(tool: string, args?: unknown): Decision {
    return this.#decisionOf(this.#session.call(toolName(tool), args, "direct"));
  }

  matchRequest(request: MockRequest): Decision {
    return this.#session.engine.decideRequest(toTextRequest(request)).decision;
  }

  explainRequest(request: MockRequest): Explanation {
    return this.#session.engine.explainRequest(toTextRequest(request));
  }

  callRequest(request: MockRequest): Decision {
    return this.#decisionOf(this.#session.callRequest(request));
  }

  fn(tool: string, real?: unknown, options?: MockFunctionOptions): never {
    return mockFunction(this.#session, toolName(tool), real as MockFunctionOptions, options) as never;
  }

  verify(options?: VerifyOptions): void {
    this.#session.waits.release();
    this.#session.journal.isVerified = true;
    verify(conversationOf(this.#session), options);
  }

  timeline(): Timeline {
    return timelineOf(eventsOfSession(this.#session));
  }

  recording(options?: LearnOptions): MockSet {
    return recording(this.#session, options);
  }

  report(): EvidenceReport {
    return report(this.#session);
  }

  async confirm(tool: string, probe: EffectProbe): Promise<boolean> {
    return confirm(this.#session.journal, toolName(tool), probe);
  }

  step(name: string | null): void {
    if (typeof name !== "string" && name !== null)
      throw new TypeError("step() takes a step's name, or null.");
    this.#session.step(name);
  }

  reset(): void {
    this.#session.reset();
  }

  fork(overrides?: ForkOverrides): Mocks {
    if (overrides !== undefined) checkOptions("fork", overrides, ["sets", "policy", "policies"]);
    const fork = new LoadedMocks(this.#session.engine.fork(overrides), this.#session.inheritance());
    this.#session.onFork?.(fork.#session);
    return fork;
  }

  dispose(): void {
    this.#session.waits.release();
    this.#session.engine.free();
  }

  #decisionOf(call: Call): Decision {
    if (call.decision.computed) void this.#session.compute(call, undefined, false);
    return call.decision;
  }
}

/** The mocks that a run starts with. Unlike other forks, they stay in their base's step. */
export function mocksForRun(engine: Engine, inherited: Inheritance, step: string | null): Mocks {
  const mocks = new LoadedMocks(engine, inherited);
  mocks.step(step);
  return mocks;
}

function toolName(tool: unknown): string {
  if (typeof tool === "string") return tool;
  throw new TypeError(`A tool's name must be text, not ${tool === null ? "null" : typeof tool}.`);
}
