/** How a scripted response reaches the caller of a function. */
export interface FunctionOptions {
  /** For an http tool. "resolve", the default, gives a 4xx's body and "" for a 5xx. "reject" throws for both. */
  httpErrors?: "resolve" | "reject" | undefined;
  /** How long a `timeout` fault hangs when nothing aborts it. 30,000 by default. */
  timeoutCapMs?: number | undefined;
}
