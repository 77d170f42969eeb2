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
declare function createMocks<Tools = unknown>(
  sets?: SetInput | readonly SetInput[],
  options?: MockOptions & {
    tools?: Tools;
  },
): Mocks<ToolsOf<Tools>>;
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
declare function starterSet(tools: unknown, options?: StarterOptions): MockSet;
declare function sweepFaults<Tools extends AnyTools>(
  base: Mocks<Tools>,
  test: (mocks: Mocks<Tools>) => unknown,
  options?: SweepOptions,
): Promise<Sweep>;
export {
  AnyTools,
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
  MockCaseInput,
  MockOptions,
  MockRequest,
  MockResponse,
  MockResponseInput,
  MockSet,
  MockSetError,
  MockSetInput,
  MockTable,
  MockTool,
  MockToolInput,
  Mocks,
  Policy,
  RawMatch,
  Rebinding,
  type RecordChange,
  RecordEvidence,
  type RecordKey,
  RecordOptions,
  type Records,
  Redaction,
  Reply,
  ResponseContext,
  ResponseFunction,
  ResponseTemplate,
  type Row,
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
  StarterOptions,
  Stub,
  Sweep,
  SweepOptions,
  SweepRun,
  TableInput,
  TemplateOptions,
  ToolDefinition,
  ToolEvidence,
  ToolKind,
  ToolType,
  ToolTypes,
  ToolmockError,
  VerifyOptions,
  WhenInput,
  WhereInput,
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
  sweepFaults,
};
interface Call {
  readonly tool: string;
  readonly args: unknown;
  readonly rawArgs: string;
  readonly via: Via;
  readonly decision: Decision;
  readonly schema?: SchemaCheck;
  readonly outputErrors?: readonly string[];
  readonly explanation?: string;
  readonly rejected?: string;
  readonly request?: {
    readonly method: string;
    readonly url: string;
  };
  readonly delivery?: "pending" | "delivered" | "abandoned";
  readonly live?: LiveResult;
}
interface CaseEvidence {
  set: string;
  step?: string;
  case: number;
  label?: string;
  stub?: string;
  when: string;
  id: string;
  variant?: string;
  uses: number;
}
interface CaseTrace {
  case: number;
  label?: string;
  holds: boolean;
  answered: boolean;
  checks: Check[];
}
interface ChangedRow {
  table: string;
  key: string;
  change: "created" | "updated" | "deleted";
}
interface Check {
  kind: CheckKind;
  op: string;
  arg?: string;
  pointer?: string;
  holds: boolean;
  expected?: string;
  actual?: string;
  reason: string;
  hint?: string;
  item?: number;
  parts?: Check[];
}
interface ComparisonsInput {
  is?: unknown;
  isNot?: unknown;
  contains?: unknown;
  startsWith?: unknown;
  endsWith?: unknown;
  matches?: string;
  isOneOf?: unknown[] | string;
  isEmpty?: true;
  isNotEmpty?: true;
  eq?: number | string;
  ne?: number | string;
  lt?: number | string;
  lte?: number | string;
  gt?: number | string;
  gte?: number | string;
  between?: (number | string)[];
  isTrue?: true;
  isFalse?: true;
  isPresent?: true;
  isMissing?: true;
  sameItems?: unknown[];
  matchCase?: boolean;
  not?: ArgumentTestInput;
  some?: WhenInput;
  every?: WhenInput;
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
  stub?: string;
  computed?: true;
  injected?: true;
  changes?: ChangedRow[];
  skippedGuard?: string;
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
interface EntryOn<Path> {
  arg?: Path;
  anyOf?: readonly EntryOn<Path>[];
  allOf?: readonly EntryOn<Path>[];
  not?: EntryOn<Path>;
  [other: string]: unknown;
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
  when?: WhenInput | readonly ConditionInput[] | undefined;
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
  stub?: string;
  computed?: true;
  injected?: true;
  changes?: ChangedRow[];
  skippedGuard?: string;
  malformedArgs?: true;
  response?: Reply;
  trace: SetTrace[];
  nearest?: Nearest;
  text: string;
}
interface FieldComparisonsInput {
  is?: unknown;
  isNot?: unknown;
  contains?: unknown;
  startsWith?: unknown;
  endsWith?: unknown;
  matches?: string;
  isOneOf?: unknown[] | string;
  isEmpty?: true;
  isNotEmpty?: true;
  eq?: number | string;
  ne?: number | string;
  lt?: number | string;
  lte?: number | string;
  gt?: number | string;
  gte?: number | string;
  between?: (number | string)[] | string;
  isTrue?: true;
  isFalse?: true;
  isPresent?: true;
  isMissing?: true;
  sameItems?: unknown[] | string;
  matchCase?: boolean;
  not?: FieldTestInput;
  some?: WhereInput;
  every?: WhereInput;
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
  run?: number | undefined;
  tools?: unknown;
}
interface Layout {
  indent?: string;
  newline?: string;
  colon?: string;
  comma?: string;
  end?: string;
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
interface McpServerDescription {
  serverInfo?: {
    name: string;
    version: string;
    [k: string]: unknown;
  };
  instructions?: string;
  resources?: {
    uri: string;
    name: string;
    [k: string]: unknown;
  }[];
  resourceTemplates?: {
    uriTemplate: string;
    name: string;
    [k: string]: unknown;
  }[];
  prompts?: {
    name: string;
    [k: string]: unknown;
  }[];
}
interface MockCase {
  label?: string;
  when?: Condition[];
  raw?: RawMatch;
  find?: RecordFind;
  list?: RecordList;
  create?: RecordCreate;
  update?: {
    [k: string]: unknown;
  };
  delete?: boolean;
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
interface MockEvent {
  event?: string;
  id?: string;
  retry?: number;
  data?: unknown;
  raw?: string;
  delayMs?: number;
}
interface MockOptions {
  steps?: Readonly<Record<string, readonly SetInput[]>> | undefined;
  policy?: Policy | undefined;
  policies?: Readonly<Record<string, Policy>> | undefined;
  tools?: unknown;
  records?: Readonly<Record<string, TableInput>> | undefined;
  now?: string | Date | undefined;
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
  layout?: Layout;
  text?: string;
  base64?: string;
  events?: MockEvent[];
  format?: BodyFormat;
  isError?: boolean;
  delayMs?: number;
  fault?: Fault;
  template?: boolean;
  applied?: boolean;
  status?: number;
  headers?: {
    [k: string]: string;
  };
  content?: ContentBlock[];
  rpcError?: RpcError;
  structured?: boolean;
  mcp?: {
    [k: string]: unknown;
  };
}
interface MockSet {
  $schema?: string;
  version?: number;
  name: string;
  description?: string;
  limits?: Limits;
  records?: {
    [k: string]: MockTable;
  };
  now?: string;
  tools?: {
    [k: string]: MockTool;
  };
  mcp?: McpServerDescription;
  meta?: unknown;
}
interface MockTable {
  key?: string;
  rows?:
    | {
        [k: string]: unknown;
      }[]
    | {
        [k: string]: {
          [k: string]: unknown;
        };
      };
  patch?: {
    [k: string]: {
      [k: string]: unknown;
    } | null;
  };
  hidden?: string[];
}
interface MockTool {
  kind?: ToolKind;
  request?: string;
  shape?: string;
  cases?: MockCase[];
  otherwise?: "keepLooking" | MockResponse;
  meta?: unknown;
}
interface Mocks<Tools extends AnyTools = Untyped> {
  on(route: Route, when?: StubWhen<unknown>, more?: StubFields): Stub<ToolType, this>;
  on<Name extends ToolName<Tools>>(
    tool: Name,
    when?: StubWhen<ToolNamed<Tools, Name>["args"]>,
    more?: StubFields,
  ): Stub<ToolNamed<Tools, Name>, this>;
  match(tool: string, args?: unknown): Decision;
  explain(tool: string, args?: unknown): Explanation;
  call(tool: string, args?: unknown): Decision;
  matchRequest(request: MockRequest): Decision;
  explainRequest(request: MockRequest): Explanation;
  callRequest(request: MockRequest): Decision;
  readonly calls: readonly Call[];
  readonly records: Records;
  changes(): RecordChange[];
  readonly state: Readonly<Record<string, StateValue>>;
  fn<Name extends TypedToolName<Tools>>(
    tool: Name,
    options?: FunctionOptions,
  ): ToolFunction<ToolNamed<Tools, Name>>;
  fn<Result = unknown>(
    tool: ToolName<Tools>,
    options?: FunctionOptions,
  ): (args?: unknown, ...context: unknown[]) => Promise<Result>;
  fn<Parameters extends unknown[], Result>(
    tool: ToolName<Tools>,
    real: ((...parameters: Parameters) => Result) | undefined,
    options?: FunctionOptions,
  ): (...parameters: Parameters) => Promise<Awaited<Result>>;
  verify(options?: VerifyOptions): void;
  recording(options?: RecordOptions): MockSet;
  report(): EvidenceReport;
  confirm(tool: string, probe: EffectProbe): Promise<boolean>;
  step(name: string | null): void;
  reset(): void;
  fork(overrides?: ForkOverrides): Mocks<Tools>;
  dispose(): void;
}
interface Nearest {
  set: string;
  setIndex: number;
  step?: string;
  case: number;
  stub?: string;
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
interface RecordChange {
  table: string;
  key: string;
  before?: Row;
  after?: Row;
}
interface RecordCreate {
  in: string;
  key: string | number;
  row: {
    [k: string]: unknown;
  };
}
interface RecordEvidence {
  table: string;
  created: number;
  updated: number;
  deleted: number;
  keys: string[];
  moreKeys: boolean;
}
interface RecordFind {
  from: string;
  key?: string | number;
  where?: WhereInput;
}
interface RecordList {
  from: string;
  where?: WhereInput;
  sort?: string;
  order?: string;
  offset?: string | number;
  page?: string | number;
  after?: string | number;
  limit?: string | number;
  pick?: string[];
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
interface Records {
  get(table: string, key: RecordKey): Row | undefined;
  list(table: string, where?: WhereInput): Row[];
  keys(table: string): string[];
  set(table: string, key: RecordKey, row: object | string): void;
  delete(table: string, key: RecordKey): boolean;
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
  base64?: string;
  events?: ReplyEvent[];
  format: BodyFormat;
  output: string;
  isError: boolean;
  delayMs: number;
  status?: number;
  headers?: {
    [k: string]: string;
  };
  headerLines?: [string, string][];
  fault?: Fault;
  content?: ContentBlock[];
  rpcError?: RpcError;
  structured?: boolean;
  mcp?: {
    [k: string]: unknown;
  };
}
interface ReplyEvent {
  text: string;
  delayMs: number;
}
interface ResponseContext {
  records: Records;
  record: Row | undefined;
  state: Readonly<Record<string, StateValue>>;
  request:
    | {
        method: string;
        url: string;
        headers: Readonly<Record<string, string>>;
        body: string;
      }
    | undefined;
  signal: AbortSignal;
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
  data?: unknown;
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
  records?: {
    [k: string]: ScenarioTable;
  };
  now?: string;
  meta?: unknown;
}
interface ScenarioStep {
  name: string;
  sets?: (string | MockSet)[];
}
interface ScenarioTable {
  key?: string;
  rows?:
    | string
    | (
        | {
            [k: string]: unknown;
          }[]
        | {
            [k: string]: {
              [k: string]: unknown;
            };
          }
      );
  patch?: {
    [k: string]: {
      [k: string]: unknown;
    } | null;
  };
  hidden?: string[];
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
  stub?: string;
  result: SetResult;
  cases: CaseTrace[];
}
interface StarterOptions {
  records?: boolean | undefined;
}
interface Stub<Tool extends ToolType = ToolType, Owner = unknown> {
  reply(...values: Answer<Tool["args"], ValueOf<Tool["result"]>>[]): Owner;
  respond(...responses: Answer<Tool["args"], MockResponseInput>[]): Owner;
}
interface Sweep {
  ok: boolean;
  runs: SweepRun[];
  text: string;
}
interface SweepOptions {
  faults?: readonly SweepFault[] | Readonly<Record<string, MockResponseInput>> | undefined;
  tools?: readonly string[] | undefined;
  concurrency?: number | undefined;
  onProgress?: ((progress: { run: SweepRun; done: number; total: number }) => void) | undefined;
  verify?: VerifyOptions | undefined;
  throw?: boolean | undefined;
}
interface SweepRun {
  tool: string;
  nth: number;
  fault: string;
  outcome: "passed" | "failed" | "notReached";
  error?: unknown;
  changes: RecordChange[];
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
  otherRequests?: string[];
  status?: number;
  inputSchema?: {
    [k: string]: unknown;
  };
  outputSchema?: {
    [k: string]: unknown;
  };
  mediaType?: string;
  contentSchema?: {
    [k: string]: unknown;
  };
  examples?: unknown[];
  readOnly: boolean;
  mcp?: {
    [k: string]: unknown;
  };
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
  records?: RecordEvidence[];
  arguments: {
    checked: string[];
    unchecked: string[];
  };
  notProved: string[];
}
interface ToolType {
  args: unknown;
  result: unknown;
}
interface VerifyOptions {
  allow?:
    | {
        blocked?: boolean | readonly string[] | undefined;
        rejected?: boolean | readonly string[] | undefined;
      }
    | undefined;
  allowNoCalls?: boolean | undefined;
  requireCasesUsed?: boolean | readonly string[] | undefined;
  requireEffects?: boolean | readonly string[] | undefined;
  requireExecuted?: readonly string[] | undefined;
}
type Answer<Args, Value> =
  | Exclude<Value, void>
  | ((args: ArgumentsOf<Args>, context: ResponseContext) => Value | Promise<Value>);
type AnyTools = Record<string, ToolType>;
type ArgumentTestInput = (string | number | boolean | unknown[]) | ComparisonsInput;
type ArgumentsOf<Args> = unknown extends Args ? any : Args;
type BodyFormat = "json" | "text";
type CheckKind = "when" | "raw" | "whenState" | "times" | "where" | "records";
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
type ComparisonInput = "sameItems" | Comparison;
type ConditionInput =
  | {
      arg: string;
      op: ComparisonInput;
      value?: unknown;
      matchCase?: boolean;
    }
  | {
      anyOf: ConditionInput[];
    }
  | {
      allOf: ConditionInput[];
    }
  | {
      not: ConditionInput;
    }
  | {
      arg: string;
      some: WhenInput;
    }
  | {
      arg: string;
      every: WhenInput;
    };
type DeclaresExecute<Tool> = Tool extends unknown ? ("execute" extends keyof Tool ? true : false) : never;
type EffectProbe = () => boolean | Promise<boolean>;
type EvidenceLevel = "not-called" | "unanswered" | "mocked" | "executed" | "effect-confirmed";
type Fault = "timeout" | "reset" | "malformed" | "throw";
type FieldConditionInput =
  | {
      field: string;
      op: ComparisonInput;
      value?: unknown;
      matchCase?: boolean;
    }
  | {
      anyOf: FieldConditionInput[];
    }
  | {
      allOf: FieldConditionInput[];
    }
  | {
      not: FieldConditionInput;
    }
  | {
      field: string;
      some: WhereInput;
    }
  | {
      field: string;
      every: WhereInput;
    };
type FieldTestInput = (string | number | boolean | unknown[]) | FieldComparisonsInput;
type Keyed<Tools> = [keyof Tools] extends [never]
  ? AnyTools
  : false extends DeclaresExecute<Tools[keyof Tools]>
    ? AnyTools
    : {
        -readonly [Name in keyof Tools & string]: {
          args: Known<
            SchemaInput<
              Member<Tools[Name], "inputSchema">,
              Member<Member<Tools[Name], "inputSchema">, "_type">
            >
          >;
          result: Known<KeyedResult<Tools[Name]>>;
        };
      };
type KeyedResult<Tool> = "suspendSchema" extends keyof Tool
  ? SchemaInput<Member<Tool, "outputSchema">, unknown>
  : LastYielded<Awaited<Returned<Member<Tool, "execute">>>>;
type Known<Type> = [Type] extends [never] ? unknown : unknown extends Type ? unknown : Type;
type LastYielded<Result> = Result extends AsyncIterable<infer Part> ? Part : Result;
type Listed<Tool> = [Tool] extends [never]
  ? AnyTools
  : {
      [Each in Tool as string extends NameOf<Each> ? never : NameOf<Each>]: {
        args: Known<TextAsInput<SchemaInput<Member<Each, "schema">, unknown>>>;
        result: Known<ListedResult<Awaited<Returned<Member<Each, "func">>>>>;
      };
    } & (string extends NameOf<Tool> ? AnyTools : unknown);
type ListedResult<Result> =
  Exclude<Result, AsyncIterable<unknown>> extends infer Value
    ? [
        Extract<
          Value,
          | readonly unknown[]
          | {
              lc_direct_tool_output: boolean;
            }
        >,
      ] extends [never]
      ? Value
      : unknown
    : never;
type Member<Tool, Key extends string> = Tool extends unknown
  ? Key extends keyof Tool
    ? NonNullable<Tool[Key]>
    : never
  : never;
type MockCaseInput = Widened<
  MockCase,
  {
    when?: WhenInput | undefined;
    respond: Respond | readonly Respond[];
  }
>;
type MockResponseInput = Widened<
  MockResponse,
  {
    template?: Templating | undefined;
    headers?: Readonly<Record<string, string | readonly string[]>> | undefined;
  }
>;
type MockSetInput = Widened<
  MockSet,
  {
    tools?: Readonly<Record<string, MockToolInput>> | undefined;
    records?:
      | Readonly<
          Record<
            string,
            Widened<
              MockTable,
              {
                rows?: Rows | undefined;
              }
            >
          >
        >
      | undefined;
  }
>;
type MockToolInput = Widened<
  MockTool,
  {
    cases?: readonly MockCaseInput[] | undefined;
    otherwise?: "keepLooking" | Respond | undefined;
  }
>;
type NameOf<Tool> = Tool extends {
  name: infer Name extends string;
  invoke: unknown;
}
  ? Name
  : string;
type Outcome = "case" | "otherwise" | "policy" | "live" | "blocked";
type PathIn<Args> = Args extends unknown
  ? (keyof Args & string) | `${keyof Args & string}${"." | "["}${string}` | `$${string}`
  : never;
type Policy = ("block" | "live") | MockResponse;
type RecordKey = string | number | bigint;
type Respond = MockResponseInput | ResponseFunction;
type ResponseFunction<Args = any> = (
  args: Args,
  context: ResponseContext,
) => MockResponseInput | Promise<MockResponseInput>;
type Returned<Callable> = Callable extends (...parameters: never[]) => infer Result ? Result : never;
type Route = `${"GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE" | "OPTIONS"} ${string}`;
type Row = Record<string, any>;
type Rows = readonly object[] | Readonly<Record<string, object>>;
type SchemaInput<Schema, Otherwise> = [Schema] extends [
  {
    "~standard": {
      types?:
        | {
            input: infer Input;
          }
        | undefined;
    };
  },
]
  ? Input
  : Otherwise;
type SelectionOrder = "exact" | "subsequence" | "any";
type SelectionVerdict = "right" | "wrong-tool" | "wrong-arguments" | "schema-invalid" | "missing" | "extra";
type SetInput = MockSetInput | string | Uint8Array;
type SetResult = "case" | "otherwise" | "keepLooking" | "noTool" | "notReached";
type Severity = "error" | "warning" | "info";
type StateValue = string | number | boolean | null;
type StubFields = Omit<MockCaseInput, "when" | "respond">;
type StubWhen<Args> = unknown extends Args
  ? WhenInput | readonly ConditionInput[]
  : | { readonly [Path in PathIn<Args>]?: ArgumentTestInput }
    | readonly (ConditionInput & EntryOn<PathIn<Args>>)[];
type SweepFault = "error" | "timeout" | "reset" | "malformed" | "lostReply";
type TableInput = Widened<
  MockTable,
  {
    rows?: Rows | string | Uint8Array | undefined;
  }
>;
type Templating = "all" | boolean;
type TextAsInput<Input> = [Input] extends [string]
  ? {
      input: Input;
    }
  : Input;
type ToolFunction<Tool extends ToolType> = {} extends Tool["args"]
  ? (args?: Tool["args"], ...context: unknown[]) => Promise<Tool["result"]>
  : (args: Tool["args"], ...context: unknown[]) => Promise<Tool["result"]>;
type ToolKind = "function" | "http" | "mcp";
type ToolName<Tools> = keyof Tools & string;
type ToolNamed<Tools extends AnyTools, Name> = unknown extends Tools
  ? ToolType
  : Name extends keyof Tools
    ? Tools[Name]
    : ToolType;
type ToolTypes<Tools> = unknown extends Tools
  ? AnyTools
  : [Tools] extends [readonly (infer Tool)[]]
    ? Listed<Tool>
    : [Tools] extends [object]
      ? Keyed<Tools>
      : AnyTools;
type ToolsOf<Option> = AnyTools extends ToolTypes<Option> ? Untyped : ToolTypes<Option>;
type TypedToolName<Tools> = ToolName<{ [Name in keyof Tools as string extends Name ? never : Name]: true }>;
type Untyped = any;
type ValueOf<Result> = unknown extends Result ? {} | null | void : Result;
type Via = "direct" | "function" | "http" | "mcp";
type WhenInput =
  | {
      [k: string]: ArgumentTestInput;
    }
  | ConditionInput[];
type WhereInput =
  | {
      [k: string]: FieldTestInput;
    }
  | FieldConditionInput[];
type Widened<T, Fields> = Fields & {
  [Name in keyof T as Exclude<Name, keyof Fields>]: T[Name] | (undefined extends T[Name] ? undefined : never);
};
