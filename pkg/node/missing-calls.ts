// Under `recordMissing` the real service does not see a replayed write, and the file does not see a live one.
// This keeps each of the two from answering a call that may depend on a write which only the other has seen.

import type { Decision, Footprint, MockResponse, Reply, TextRequest } from "../engine/generated/types.js";
import { callFootprint } from "../engine/recording.js";
import { recordedCall } from "../features/recording/live.js";
import { passingFailure } from "../features/recording/passing-failure.js";
import type { RecordedCall } from "../features/recording/recorded-call.js";
import { REDACTED } from "../redact/redactor.js";
import type { Call } from "../session/call.js";
import type { Session } from "../session/session.js";
import type { Recorder, RunWatcher } from "./recorder.js";

export interface MissingCallSettings {
  /** Whether a recorded case of the file made the decision. */
  isRecorded(decision: Decision): boolean;
  ignore: readonly string[];
  /** Why nothing may be recorded, if that is so. */
  sendsNothing: string | undefined;
}

const RECORD_AFRESH = "Record the file afresh, with TOOLMOCK_RECORD=all.";

/** By name in a footprint, the tool of the latest write that changed it. */
type Writes = Map<string, string>;

/** Decides for one session which calls go out, and which of their answers are kept. */
export class MissingCalls implements RunWatcher {
  readonly #session: Session;
  readonly #recorder: Recorder;
  readonly #settings: MissingCallSettings;
  #run = newRun(0);

  constructor(session: Session, recorder: Recorder, settings: MissingCallSettings) {
    this.#session = session;
    this.#recorder = recorder;
    this.#settings = settings;
    session.overrideDecisions((call, request) => this.#decide(call, request));
  }

  started(run: number): void {
    this.#run = newRun(run);
  }

  added(call: Call, request: TextRequest | undefined): void {
    const run = this.#run;
    const isLive = call.decision.outcome === "live";
    if (this.#settings.sendsNothing || !(isLive || this.#settings.isRecorded(call.decision))) return;
    const recorded = this.#asRecorded(call, request);
    const { changes, followsReads } = this.#footprintOf(recorded);
    for (const name of changes) (isLive ? run.liveWrites : run.replayedWrites).set(name, call.tool);
    if (isLive) {
      run.hasGoneLive = true;
      return;
    }
    run.lastReplayed = call.tool;
    const isNewRead = changes.length === 0 && !followsReads && !run.reads.has(call.tool + call.rawArgs);
    if (!isNewRead) return;
    run.reads.add(call.tool + call.rawArgs);
    this.#recorder.noteReplayed({ ...recorded, result: undefined, replayed: true });
  }

  keeps(call: Call, recorded: RecordedCall): boolean {
    const run = this.#run;
    const tool = JSON.stringify(call.tool);
    const footprint = this.#footprintOf(recorded);
    for (const name of footprint.changes) run.liveWrites.set(name, call.tool);
    const passing = recorded.result && passingFailure(recorded.result);
    if (passing) {
      this.#recorder.warn(
        `did not keep the answer of ${tool}, because it is ${passing}. A later run will ask again.`,
      );
      return false;
    }
    // The result may show that the call depends on more than its arguments did. A refused write may have needed a read.
    const beforeRefusal = footprint.mayWrite ? run.lastReplayed : run.replayedWrites.values().next().value;
    const unseen = footprint.followsReads ? beforeRefusal : writeBefore(footprint, run.replayedWrites);
    if (unseen === undefined) return true;
    this.#session.fail(call, `The answer of ${tool} was not recorded, because ${dependsOnReplayed(unseen)}`);
    return false;
  }

  #decide(call: Call, request: TextRequest | undefined): Call | undefined {
    if (call.decision.outcome === "live") return this.#unlessUnsafe(call, request);
    const run = this.#run;
    if (!run.hasGoneLive || !this.#settings.isRecorded(call.decision)) return undefined;
    const footprint = this.#footprintOf(this.#asRecorded(call, request));
    if (!footprint.followsReads && writeBefore(footprint, run.liveWrites) === undefined) return undefined;
    // No recorded case takes these arguments, so the engine gives what the tool's policy says.
    if (this.#session.engine.decide(call.tool, "\0").outcome !== "live")
      return blocked(
        call,
        `its recorded answer may not hold after a live call, and its policy is not "live".`,
      );
    const live = { ...call, decision: Object.freeze({ tool: call.tool, outcome: "live" } as const) };
    return this.#unlessUnsafe(live, request) ?? live;
  }

  /** Gives the live call as blocked, if it must not be sent. */
  #unlessUnsafe(call: Call, request: TextRequest | undefined): Call | undefined {
    const { engine, credentials } = this.#session;
    const { sendsNothing } = this.#settings;
    if (sendsNothing) {
      const mask = credentials.mask(call);
      const miss = request
        ? engine.requestExplanationText(request, mask)
        : engine.explanationText(call.tool, call.rawArgs, mask);
      return blocked(
        call,
        `the recording lacks this call, and nothing is recorded while ${sendsNothing}.\n${miss}`,
      );
    }
    if (hasRedacted(call, request))
      return blocked(
        call,
        `it would send ${REDACTED} from a replayed answer in place of a credential. ${RECORD_AFRESH}`,
      );
    const { replayedWrites } = this.#run;
    if (replayedWrites.size === 0) return undefined;
    const unseen = writeBefore(this.#footprintOf(this.#asRecorded(call, request)), replayedWrites);
    return unseen === undefined ? undefined : blocked(call, dependsOnReplayed(unseen));
  }

  #asRecorded(call: Call, request: TextRequest | undefined): RecordedCall {
    const recorded = recordedCall(
      { call, request, time: Date.now() },
      this.#session.engine,
      this.#run.number,
    );
    const reply = call.decision.response;
    return reply ? { ...recorded, result: asResponse(reply) } : recorded;
  }

  #footprintOf(recorded: RecordedCall): Footprint {
    return callFootprint(this.#recorder.cleaner.clean(recorded), this.#settings.ignore);
  }
}

interface Run {
  number: number;
  liveWrites: Writes;
  replayedWrites: Writes;
  hasGoneLive: boolean;
  /** The tool of the latest call that was replayed. */
  lastReplayed?: string;
  /** The reads that were replayed. */
  reads: Set<string>;
}

function newRun(number: number): Run {
  return { number, liveWrites: new Map(), replayedWrites: new Map(), hasGoneLive: false, reads: new Set() };
}

/** The tool of one of these writes that the call may depend on. */
function writeBefore({ dependsOn }: Footprint, writes: Writes): string | undefined {
  return dependsOn.map((name) => writes.get(name)).find((tool) => tool !== undefined);
}

function dependsOnReplayed(tool: string): string {
  return (
    `it may depend on the replayed call of ${JSON.stringify(tool)}, which the real service has not seen. ` +
    `${RECORD_AFRESH} If ${JSON.stringify(tool)} changes nothing, give it readOnly: true in the tool definitions.`
  );
}

function blocked(call: Call, reason: string): Call {
  const decision = Object.freeze({ tool: call.tool, outcome: "blocked" } as const);
  return { ...call, decision, explanation: `${JSON.stringify(call.tool)} is blocked: ${reason}` };
}

function asResponse({ body, format, status, isError, fault, js }: Reply): MockResponse {
  return {
    text: body,
    format,
    isError,
    ...(status && { status }),
    ...(fault && { fault }),
    ...(js && { js }),
  };
}

function hasRedacted({ rawArgs }: Call, request: TextRequest | undefined): boolean {
  const { url = "", body = "", headers = [] } = request ?? {};
  // Basic authentication sends its credential in base64.
  const values = headers.map(
    ([, value]) => Buffer.from(/^basic (.*)/i.exec(value)?.[1] ?? "", "base64") + value,
  );
  return [rawArgs, url, body, ...values].some((text) => text.includes(REDACTED));
}
