import { crossing } from "../engine/crossing.js";
import { Engine } from "../engine/engine.js";
import { fillLoader } from "../engine/loader.js";
import { toWireRequest } from "../engine/request.js";
import { confirm } from "../evidence/confirm.js";
import { report } from "../evidence/report.js";
import type { EffectProbe, EvidenceReport } from "../evidence/types.js";
import { mockFunction } from "../function/mock-function.js";
import type { FunctionOptions } from "../function/types.js";
import type { Decision, Explanation, MockSet } from "../generated/types.js";
import { recording } from "../record/live.js";
import type { RecordOptions } from "../record/options.js";
import type { VerifyOptions } from "../verify/options.js";
import { verify } from "../verify/verify.js";
import { argumentText } from "./json-text.js";
import { checkOptions, MOCK_OPTIONS } from "./options.js";
import { SESSION } from "./session-of.js";
import { Session } from "./session.js";
import type { Call, ForkOverrides, MockOptions, MockRequest, Mocks, SetInput } from "./types.js";

/** Loads mock sets, which are tried in order. Throws `MockSetError` with all their errors. */
export function createMocks(sets: SetInput | readonly SetInput[], options: MockOptions = {}): Mocks {
  checkOptions("createMocks", options, MOCK_OPTIONS);
  return new LoadedMocks(new Session(new Engine(crossing(() => fillLoader(sets, options).load()))));
}

export class LoadedMocks implements Mocks {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  get [SESSION](): Session {
    return this.#session;
  }

  get calls(): readonly Call[] {
    return this.#session.journal.calls;
  }

  match(tool: string, args?: unknown): Decision {
    return this.#session.engine.decide(toolName(tool), argumentText(args));
  }

  explain(tool: string, args?: unknown): Explanation {
    return this.#session.engine.explain(toolName(tool), argumentText(args));
  }

  call(tool: string, args?: unknown): Decision {
    return this.#session.call(toolName(tool), args, "direct").decision;
  }

  matchRequest(request: MockRequest): Decision {
    return this.#session.engine.decideRequest(toWireRequest(request)).decision;
  }

  explainRequest(request: MockRequest): Explanation {
    return this.#session.engine.explainRequest(toWireRequest(request));
  }

  callRequest(request: MockRequest): Decision {
    return this.#session.callRequest(request).decision;
  }

  fn(tool: string, real?: unknown, options?: FunctionOptions): never {
    return mockFunction(this.#session, toolName(tool), real as FunctionOptions, options) as never;
  }

  verify(options?: VerifyOptions): void {
    const { journal, engine, waits } = this.#session;
    waits.release();
    verify({ journal, usage: () => engine.usage(), report: () => this.report() }, options);
  }

  recording(options?: RecordOptions): MockSet {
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
    this.#session.engine.step(name);
  }

  reset(): void {
    this.#session.reset();
  }

  fork(overrides?: ForkOverrides): Mocks {
    const { engine } = this.#session;
    if (overrides === undefined) return new LoadedMocks(new Session(engine.fork()));
    checkOptions("fork", overrides, ["sets", "policy", "policies"]);
    const handle = crossing(() => fillLoader(overrides.sets ?? [], overrides).load_as_fork(engine.handle));
    return new LoadedMocks(new Session(new Engine(handle)));
  }

  dispose(): void {
    this.#session.waits.release();
    this.#session.engine.free();
  }
}

function toolName(tool: unknown): string {
  if (typeof tool === "string") return tool;
  throw new TypeError(`A tool's name must be text, not ${tool === null ? "null" : typeof tool}.`);
}
