/** One real call, and what is demanded of it. */
export interface ExecutionCheck<Output = unknown> {
  tool: string;
  /** Tells several checks of one tool apart. */
  name?: string | undefined;
  /** Calls the tool as the agent does, through the mocks that were given. The signal aborts at the timeout. */
  run(signal: AbortSignal): Output | Promise<Output>;
  /** A JSON Schema for the real answer. By default, the output schema of the tool's definition. */
  shape?: object | undefined;
  /** The longest that `run` may take. */
  budgetMs?: number | undefined;
  /** Looks at the outside state afterwards, and says whether the effect is there. It gets what `run` gave. */
  effect?(output: Output): boolean | Promise<boolean>;
  /** The call must be refused: with this status or one of these, or for `true` with 403. */
  denied?: boolean | number | readonly number[] | undefined;
  /** How often `run` may call the tool. 1 by default. */
  maxCalls?: number | undefined;
  /** Other tools that `run` is meant to call, once for each time they are listed. These calls are real too. */
  alsoCalls?: readonly string[] | undefined;
}

export interface ExecutionOptions {
  /** The tools that are allowed to run although they may write. Each must be named. */
  allowWrites?: readonly string[] | undefined;
  /** How long to wait for `run` or `effect` before giving up. 30,000 by default. */
  timeoutMs?: number | undefined;
}

export interface ExecutionFinding {
  status: "pass" | "fail" | "skipped";
  /** Its wording may change in any release. */
  message: string;
}

/** Later releases may add findings. */
export interface ExecutionFindings {
  /** Whether the call was let out, and was real. */
  ran: ExecutionFinding;
  success: ExecutionFinding;
  authentication: ExecutionFinding;
  shape: ExecutionFinding;
  latency: ExecutionFinding;
  effect: ExecutionFinding;
  retries: ExecutionFinding;
  extraWrites: ExecutionFinding;
  denial: ExecutionFinding;
}

export interface ExecutionResult {
  tool: string;
  name?: string;
  /** No finding failed. */
  pass: boolean;
  /** The status of the real answer, if it had one. */
  status?: number;
  durationMs?: number;
  findings: ExecutionFindings;
}

export interface ExecutionReport {
  pass: boolean;
  /** In the order of the checks. */
  results: ExecutionResult[];
  /** The results as text, for a person to read. */
  text: string;
}
