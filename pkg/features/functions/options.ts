/** How a scripted response reaches the caller of a function. */
export interface FunctionOptions {
  /** For an http tool. "resolve", the default, gives a 4xx's body and "" for a 5xx. "reject" throws for both. */
  httpErrors?: "resolve" | "reject" | undefined;
  /** How long a `timeout` fault hangs when nothing aborts it. 30,000 by default. */
  timeoutCapMs?: number | undefined;
}

/** The options of `mocks.fn`. */
export interface MockFunctionOptions<
  Names extends readonly string[] = readonly string[],
> extends FunctionOptions {
  /**
   * Names the function's parameters, in order. With `["where", "options"]`, the call `find(a, b)` has the arguments
   * `{ where: a, options: b }`.
   */
  args?: Names | undefined;
}

/** The parameters that `Names` stand for, with the types that the tool's arguments `Args` give them. */
export type NamedParameters<Names extends readonly string[], Args> = {
  -readonly [Index in keyof Names]?: Names[Index] extends keyof Args ? Args[Names[Index]] : unknown;
};
