import type { Via } from "../../session/call.js";
import type { Turn } from "../../session/turn.js";
import type { TimelineEvent } from "../timeline/types.js";

/** How far the calls of a tool got, weakest first. Later releases may add levels. */
export type EvidenceLevel = "not-called" | "unanswered" | "mocked" | "executed" | "effect-confirmed";

/** One case of a set, and how often it answered. */
export interface CaseEvidence {
  set: string;
  step?: string;
  /** Its index among the tool's cases, from 0. */
  case: number;
  label?: string;
  /** For a stub: its file and line. */
  stub?: string;
  /** The case's conditions in words. Empty when the case takes every call. */
  when: string;
  /** A fingerprint of its conditions and responses, which tells it from a case in another set of the same name. */
  id: string;
  /** A fingerprint of its other fields, such as `matchCase`, `times` or headers, when it has any. */
  variant?: string;
  uses: number;
}

/** What a tool's calls did to one table of the mocks. None of it is a real effect. */
export interface RecordEvidence {
  table: string;
  /** How often a call did this to a row. */
  created: number;
  updated: number;
  deleted: number;
  /** The keys of up to 50 of those rows. */
  keys: string[];
  /** Whether there were more rows than that. */
  moreKeys: boolean;
}

/** Later releases may add fields. */
export interface ToolEvidence {
  /** The best that any one call reached. Read it together with `outcomes`. */
  level: EvidenceLevel;
  /** False only when the tool is known to be read-only. */
  mayWrite: boolean;
  calls: number;
  /** These counts add up to `calls`. */
  outcomes: {
    /** Blocked, refused by a framework or server, or still waiting for a scripted response. */
    unanswered: number;
    /** Answered from a script. */
    mocked: number;
    /** The real tool succeeded. */
    executed: number;
    /** The real tool threw, could not be reached, or answered with an error. */
    failed: number;
    /** Let through, but no real tool has reported back, or a mock answered inside the real function. */
    pending: number;
  };
  /** The mocked calls, by the layer that was faked. */
  layers: Record<Via, number>;
  /** The mocked calls, by the result that the agent met. One that it gave up on is a timeout. */
  exercised: { success: number; error: number; timeout: number; malformed: number };
  /** What the probes of `confirm` said. */
  probes: {
    /** At most one for each real call. */
    confirmed: number;
    /** Probes that found no effect, when no later probe of the same real calls did. */
    refuted: number;
    /** No real call had succeeded yet, a mock answered the probe, or it returned no boolean. */
    ignored: number;
  };
  cases: CaseEvidence[];
  /** Present when its calls changed records. */
  records?: RecordEvidence[];
  /** The paths that the mocked calls sent, by whether any condition looked at them. */
  arguments: { checked: string[]; unchecked: string[] };
  /** What the tool's calls did not prove. The wording may change in any release. */
  notProved: string[];
}

export interface TestName {
  /** The test file's path from the working folder. */
  file: string;
  name: string;
}

export interface FailedTest {
  test: TestName;
  /** The start of the error's message. */
  error: string;
  /** Its timeline. In a report, long values and long runs are shortened. */
  events: TimelineEvent[];
}

export interface SweepRunEvidence {
  /** The call that got the fault, such as `book #1`. */
  call: string;
  fault: string;
  outcome: "passed" | "failed" | "notReached";
  /** The run's changes in words, if they differ from those with no fault. */
  changes?: string;
  /** The start of the error's message, if the run failed. */
  error?: string;
  /** The timeline of a run that failed or differs. */
  events?: TimelineEvent[];
}

export interface SweepEvidence {
  /** Absent outside `mocksPerTest`. */
  test?: TestName;
  ok: boolean;
  /** The changes of the run with no fault, in words. */
  changes: string;
  runs: SweepRunEvidence[];
}

export interface PassRateEvidence {
  /** Absent outside `mocksPerTest`. */
  test?: TestName;
  ok: boolean;
  runs: number;
  passed: number;
  min: number;
  interval: [low: number, high: number];
  /** How many runs needed a turn that the recorded model lacks. */
  unrecorded: number;
  /** By cause, commonest first: the numbers of the runs, and the error and timeline of the first. */
  failures: { runs: number[]; error: string; events: TimelineEvent[] }[];
  /** The distinct sequences of calls, commonest first. */
  paths: { steps: string[]; runs: number; passed: number }[];
}

export interface ModelEvidence {
  turns: Record<Turn["source"], number>;
  /** When the oldest and the newest of the replayed turns were recorded. */
  recordedAt?: [oldest: string, newest: string];
}

/** What a report has about whole runs. A field is absent when it would be empty. */
export interface RunResults {
  model?: ModelEvidence;
  failedTests?: FailedTest[];
  sweeps?: SweepEvidence[];
  passRates?: PassRateEvidence[];
}

/** What the calls proved. It is plain JSON, and `toolmock report` reads it from a file. */
export interface EvidenceReport extends RunResults {
  version: 1;
  /** How many conversations were merged into it. */
  runs: number;
  tools: Record<string, ToolEvidence>;
  /** For each tool whose calls fall short of what it could prove, the largest gap. */
  notProved: string[];
}

/** Looks at the world outside, and says whether the effect is there. */
export type EffectProbe = () => boolean | Promise<boolean>;
