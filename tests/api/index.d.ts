declare class MockSetError extends ToolmockError {
  readonly diagnostics: Diagnostic[];
  constructor(message: string, diagnostics: Diagnostic[]);
}
declare class ToolmockError extends Error {
  readonly code: string;
  constructor(code: string, message: string, options?: ErrorOptions);
}
declare function checkExecution<const Outputs extends readonly unknown[]>(
  mocks: Mocks,
  checks: { [Index in keyof Outputs]: ExecutionCheck<Outputs[Index]> },
  options?: ExecutionOptions,
): Promise<ExecutionReport>;
declare function createMocks(sets: SetInput | readonly SetInput[], options?: MockOptions): Mocks;
declare function importTranscript(messages: unknown, options?: ImportOptions): MockSet;
declare function lint(sets: SetInput | readonly SetInput[], options?: LintOptions): Diagnostic[];
declare function mergeReports(reports: readonly EvidenceReport[]): EvidenceReport;
declare function readToolDefinitions(input: unknown): ToolDefinition[];
declare function rebindTool(
  setText: string,
  from: string,
  to: string,
  options?: {
    tools?: unknown;
  },
): Rebinding;
declare function responseTemplates(options?: TemplateOptions): ResponseTemplate[];
declare function sampleFromSchema(schema: object): unknown;
declare function scoreSelection(
  expected: readonly ExpectedCall[],
  calls: readonly SelectedCall[],
  options?: SelectionOptions,
): SelectionScore;
declare function starterSet(tools: unknown): MockSet;
export {
  Call,
  CaseEvidence,
  CaseTrace,
  Check,
  Comparison,
  Condition,
  Decision,
  Diagnostic,
  EffectProbe,
  EvidenceLevel,
  EvidenceReport,
  ExecutionCheck,
  ExecutionFinding,
  ExecutionFindings,
  ExecutionOptions,
  ExecutionReport,
  ExecutionResult,
  ExpectedCall,
  Explanation,
  ForkOverrides,
  FunctionOptions,
  ImportOptions,
  LintOptions,
  LiveResult,
  MockCase,
  MockOptions,
  MockRequest,
  MockResponse,
  MockSet,
  MockSetError,
  MockTool,
  Mocks,
  Policy,
  RawMatch,
  Rebinding,
  RecordOptions,
  Redaction,
  Reply,
  ResponseTemplate,
  Scenario,
  SchemaCheck,
  SelectedCall,
  SelectionOptions,
  SelectionOrder,
  SelectionResult,
  SelectionScore,
  SelectionVerdict,
  SetInput,
  SetTrace,
  TemplateOptions,
  ToolDefinition,
  ToolEvidence,
  ToolKind,
  ToolmockError,
  VerifyOptions,
  checkExecution,
  createMocks,
  importTranscript,
  lint,
  mergeReports,
  readToolDefinitions,
  rebindTool,
  responseTemplates,
  sampleFromSchema,
  scoreSelection,
  starterSet,
};
interface Call {
  readonly tool: string;
  readonly args: unknown;
  readonly rawArgs: string;
  readonly via: Via;
  readonly decision: Decision;
  readonly schema?: SchemaCheck;
  readonly explanation?: string;
  readonly rejected?: string;
  readonly request?: {
    readonly method: string;
    readonly url: string;
  };
  readonly live?: LiveResult;
}
interface CaseEvidence {
  set: string;
  step?: string;
  case: number;
  label?: string;
  when: string;
  id: string;
  uses: number;
}
interface CaseTrace {
  case: number;
  label?: string;
  holds: boolean;
  answered: boolean;
  checks: Check[];
}
interface Check {
  kind: CheckKind;
  op: string;
  arg?: string;
  holds: boolean;
  expected?: string;
  actual?: string;
  reason: string;
  hint?: string;
}
interface Condition {
  arg: string;
  op: Comparison;
  value?: unknown;
  matchCase?: boolean;
}
interface ContentBlock {
  type: string;
  [k: string]: unknown;
}
interface Decision {
  tool: string;
  outcome: Outcome;
  set?: string;
  setIndex?: number;
  step?: string;
  case?: number;
  label?: string;
  malformedArgs?: true;
  response?: Reply;
}
interface Diagnostic {
  severity: Severity;
  code: string;
  message: string;
  help?: string;
  setIndex: number;
  step?: string;
  pointer: string;
  line?: number;
  column?: number;
}
interface EvidenceReport {
  version: 1;
  runs: number;
  tools: Record<string, ToolEvidence>;
  notProved: string[];
}
interface ExecutionCheck<Output = unknown> {
  tool: string;
  name?: string | undefined;
  run(signal: AbortSignal): Output | Promise<Output>;
  shape?: object | undefined;
  budgetMs?: number | undefined;
  effect?(output: Output): boolean | Promise<boolean>;
  denied?: boolean | number | readonly number[] | undefined;
  maxCalls?: number | undefined;
  alsoCalls?: readonly string[] | undefined;
}
interface ExecutionFinding {
  status: "pass" | "fail" | "skipped";
  message: string;
}
interface ExecutionFindings {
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
interface ExecutionOptions {
  allowWrites?: readonly string[] | undefined;
  timeoutMs?: number | undefined;
}
interface ExecutionReport {
  pass: boolean;
  results: ExecutionResult[];
  text: string;
}
interface ExecutionResult {
  tool: string;
  name?: string;
  pass: boolean;
  status?: number;
  durationMs?: number;
  findings: ExecutionFindings;
}
interface ExpectedCall {
  tool: string;
  when?: readonly Condition[] | undefined;
  raw?: RawMatch | undefined;
  optional?: readonly string[] | undefined;
}
interface Explanation {
  tool: string;
  outcome: Outcome;
  set?: string;
  setIndex?: number;
  step?: string;
  case?: number;
  label?: string;
  malformedArgs?: true;
  response?: Reply;
  trace: SetTrace[];
  nearest?: Nearest;
  text: string;
}
interface ForkOverrides {
  sets?: readonly SetInput[] | undefined;
  policy?: Policy | undefined;
  policies?: Readonly<Record<string, Policy>> | undefined;
}
interface FunctionOptions {
  httpErrors?: "resolve" | "reject" | undefined;
  timeoutCapMs?: number | undefined;
}
interface ImportOptions extends RecordOptions {
  keepText?: boolean | undefined;
}
interface Limits {
  conditions?: number;
  cases?: number;
  bodyBytes?: number;
}
interface LintOptions extends MockOptions {
  maxAgeDays?: number | undefined;
}
interface LiveResult {
  ok: boolean;
  durationMs: number;
  response?: MockResponse;
  error?: string;
}
interface MockCase {
  label?: string;
  when?: Condition[];
  raw?: RawMatch;
  respond: MockResponse | MockResponse[];
  times?: number;
  whenState?: {
    [k: string]: StateValue;
  };
  setState?: {
    [k: string]: StateValue;
  };
  recorded?: Recorded;
  meta?: unknown;
}
interface MockOptions {
  steps?: Readonly<Record<string, readonly SetInput[]>> | undefined;
  policy?: Policy | undefined;
  policies?: Readonly<Record<string, Policy>> | undefined;
  tools?: unknown;
}
interface MockRequest {
  method: string;
  url:
    | string
    | {
        readonly href: string;
      };
  headers?:
    | Readonly<Record<string, string | readonly string[] | undefined>>
    | Iterable<readonly [string, string]>
    | undefined;
  body?: unknown;
}
interface MockResponse {
  json?: unknown;
  text?: string;
  format?: BodyFormat;
  isError?: boolean;
  delayMs?: number;
  fault?: Fault;
  template?: boolean;
  status?: number;
  headers?: {
    [k: string]: string;
  };
  content?: ContentBlock[];
  rpcError?: RpcError;
}
interface MockSet {
  $schema?: string;
  version?: number;
  name: string;
  description?: string;
  limits?: Limits;
  tools?: {
    [k: string]: MockTool;
  };
  meta?: unknown;
}
interface MockTool {
  kind?: ToolKind;
  request?: string;
  shape?: string;
  cases?: MockCase[];
  otherwise?: "keepLooking" | MockResponse;
  meta?: unknown;
}
interface Mocks {
  match(tool: string, args?: unknown): Decision;
  explain(tool: string, args?: unknown): Explanation;
  call(tool: string, args?: unknown): Decision;
  matchRequest(request: MockRequest): Decision;
  explainRequest(request: MockRequest): Explanation;
  callRequest(request: MockRequest): Decision;
  readonly calls: readonly Call[];
  fn<Result = unknown>(
    tool: string,
    options?: FunctionOptions,
  ): (args?: unknown, ...context: unknown[]) => Promise<Result>;
  fn<Parameters extends unknown[], Result>(
    tool: string,
    real: ((...parameters: Parameters) => Result) | undefined,
    options?: FunctionOptions,
  ): (...parameters: Parameters) => Promise<Awaited<Result>>;
  verify(options?: VerifyOptions): void;
  recording(options?: RecordOptions): MockSet;
  report(): EvidenceReport;
  confirm(tool: string, probe: EffectProbe): Promise<boolean>;
  step(name: string | null): void;
  reset(): void;
  fork(overrides?: ForkOverrides): Mocks;
  dispose(): void;
}
interface Nearest {
  set: string;
  setIndex: number;
  step?: string;
  case: number;
}
interface Place {
  part: "arguments" | "result" | "headers";
  path: string;
}
interface RawMatch {
  subset?: {
    [k: string]: unknown;
  };
  equals?: {
    [k: string]: unknown;
  };
  ignore?: string[];
  matches?: string;
}
interface Rebinding {
  text: string;
  misfits: Diagnostic[];
}
interface RecordOptions extends RedactOptions {
  name?: string | undefined;
  from?: string | undefined;
  at?: string | Date | undefined;
  ignore?: readonly string[] | undefined;
  onRedact?: ((redaction: Redaction) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
}
interface Recorded {
  at?: string;
  from?: string;
}
interface RedactOptions {
  redact?: readonly (string | RegExp)[] | undefined;
  secrets?: readonly (string | undefined)[] | undefined;
  keep?: readonly string[] | undefined;
}
interface Redaction extends Place {
  tool: string;
  count: number;
}
interface Reply {
  body: string;
  format: BodyFormat;
  output: string;
  isError: boolean;
  delayMs: number;
  status?: number;
  headers?: {
    [k: string]: string;
  };
  fault?: Fault;
  content?: ContentBlock[];
  rpcError?: RpcError;
}
interface ResponseTemplate {
  id: string;
  label: string;
  failure: boolean;
  response: MockResponse;
}
interface RpcError {
  code: number;
  message: string;
}
interface Scenario {
  $schema?: string;
  version?: number;
  scenario: string;
  description?: string;
  sets?: (string | MockSet)[];
  steps?: ScenarioStep[];
  policy?: Policy;
  policies?: {
    [k: string]: Policy;
  };
  tools?: unknown;
  meta?: unknown;
}
interface ScenarioStep {
  name: string;
  sets?: (string | MockSet)[];
}
interface SchemaCheck {
  readonly valid: boolean;
  readonly errors: readonly string[];
}
interface SelectedCall {
  readonly tool: string;
  readonly args?: unknown;
}
interface SelectionOptions {
  order?: SelectionOrder | undefined;
  allowExtra?: boolean | undefined;
  tools?: unknown;
}
interface SelectionResult {
  verdict: SelectionVerdict;
  expected?: {
    index: number;
    tool: string;
  };
  call?: {
    index: number;
    tool: string;
  };
  wrongArguments?: Check[];
  schemaErrors?: string[];
  outOfOrder?: true;
  message: string;
}
interface SelectionScore {
  pass: boolean;
  results: SelectionResult[];
  counts: Record<SelectionVerdict, number>;
}
interface SetTrace {
  set: string;
  setIndex: number;
  step?: string;
  result: SetResult;
  cases: CaseTrace[];
}
interface TemplateOptions {
  kind?: ToolKind | undefined;
  shape?: string | undefined;
  definition?: ToolDefinition | undefined;
}
interface ToolDefinition {
  name: string;
  description?: string;
  kind: ToolKind;
  request?: string;
  status?: number;
  inputSchema?: {
    [k: string]: unknown;
  };
  outputSchema?: {
    [k: string]: unknown;
  };
  readOnly: boolean;
}
interface ToolEvidence {
  level: EvidenceLevel;
  mayWrite: boolean;
  calls: number;
  outcomes: {
    unanswered: number;
    mocked: number;
    executed: number;
    failed: number;
    pending: number;
  };
  layers: Record<Via, number>;
  exercised: {
    success: number;
    error: number;
    timeout: number;
    malformed: number;
  };
  probes: {
    confirmed: number;
    refuted: number;
    ignored: number;
  };
  cases: CaseEvidence[];
  arguments: {
    checked: string[];
    unchecked: string[];
  };
  notProved: string[];
}
interface VerifyOptions {
  allowNoCalls?: boolean | undefined;
  requireCasesUsed?: boolean | readonly string[] | undefined;
  requireEffects?: boolean | readonly string[] | undefined;
  requireExecuted?: readonly string[] | undefined;
}
type BodyFormat = "json" | "text";
type CheckKind = "when" | "raw" | "whenState" | "times";
type Comparison =
  | "is"
  | "isNot"
  | "contains"
  | "startsWith"
  | "endsWith"
  | "matches"
  | "isOneOf"
  | "isEmpty"
  | "isNotEmpty"
  | "eq"
  | "ne"
  | "lt"
  | "lte"
  | "gt"
  | "gte"
  | "between"
  | "isTrue"
  | "isFalse"
  | "isPresent"
  | "isMissing";
type EffectProbe = () => boolean | Promise<boolean>;
type EvidenceLevel = "not-called" | "unanswered" | "mocked" | "executed" | "effect-confirmed";
type Fault = "timeout" | "reset" | "malformed" | "throw";
type Outcome = "case" | "otherwise" | "policy" | "live" | "blocked";
type Policy = ("block" | "live") | MockResponse;
type SelectionOrder = "exact" | "subsequence" | "any";
type SelectionVerdict = "right" | "wrong-tool" | "wrong-arguments" | "schema-invalid" | "missing" | "extra";
type SetInput = MockSet | string | Uint8Array;
type SetResult = "case" | "otherwise" | "keepLooking" | "noTool" | "notReached";
type Severity = "error" | "warning" | "info";
type StateValue = string | number | boolean | null;
type ToolKind = "function" | "http" | "mcp";
type Via = "direct" | "function" | "http" | "mcp";
