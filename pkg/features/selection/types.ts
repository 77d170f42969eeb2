import type { Check, RawMatch, WhenInput } from "../../engine/generated/types.js";

/** A call that should be made. An argument without a condition may have any value. */
export interface ExpectedCall {
  tool: string;
  when?: WhenInput | undefined;
  raw?: RawMatch | undefined;
  /** Arguments that may be left out. Their conditions in `when` apply when they are given. */
  optional?: readonly string[] | undefined;
}

/** A call that the model made. An entry of `mocks.calls` is one. */
export interface SelectedCall {
  readonly tool: string;
  /** JSON text, or a value. */
  readonly args?: unknown;
}

export type SelectionOrder = "exact" | "subsequence" | "any";

export interface SelectionOptions {
  /** "exact" by default. */
  order?: SelectionOrder | undefined;
  /** Whether the score passes although some calls were not expected. By default it does only for "subsequence". */
  allowExtra?: boolean | undefined;
  /** Tool definitions, in any supported shape. Calls are checked against their input schemas. */
  tools?: unknown;
}

export type SelectionVerdict =
  | "right"
  | "wrong-tool"
  | "wrong-arguments"
  | "schema-invalid"
  | "missing"
  | "extra";

/** An expectation and the call paired with it, or either alone. Later releases may add fields. */
export interface SelectionResult {
  verdict: SelectionVerdict;
  /** The expectation's index and tool. Absent for an extra call. */
  expected?: { index: number; tool: string };
  /** The call's index and tool. Absent for a missing call. */
  call?: { index: number; tool: string };
  /** The conditions that the arguments fail, when the tool is the right one. Each check's `arg` names the argument. */
  wrongArguments?: Check[];
  /** How the call breaks its tool's input schema, or that its arguments are no JSON object. */
  schemaErrors?: string[];
  /** The expected call was made, or this call was expected, but at another point. */
  outOfOrder?: true;
  /** The result as text, for a person to read. Its wording may change in any release. */
  message: string;
}

export interface SelectionScore {
  pass: boolean;
  /** In the order of the calls, with each missing one where it was due. */
  results: SelectionResult[];
  counts: Record<SelectionVerdict, number>;
}
