export { MockSetError, ToolmockError } from "./core/errors.js";
export { lint } from "./core/lint.js";
export { createMocks } from "./core/mocks.js";
export { readToolDefinitions } from "./definitions/read.js";
export { type Rebinding, rebindTool } from "./definitions/rebind.js";
export { sampleFromSchema } from "./definitions/sample.js";
export { starterSet } from "./definitions/starter.js";
export { type ResponseTemplate, responseTemplates, type TemplateOptions } from "./definitions/templates.js";
export type {
  Call,
  ForkOverrides,
  LintOptions,
  LiveResult,
  MockOptions,
  MockRequest,
  Mocks,
  SchemaCheck,
  SetInput,
} from "./core/types.js";
export type { FunctionOptions } from "./function/types.js";
export type {
  CaseTrace,
  Check,
  Comparison,
  Condition,
  Decision,
  Diagnostic,
  Explanation,
  MockCase,
  MockResponse,
  MockSet,
  MockTool,
  Policy,
  RawMatch,
  Reply,
  Scenario,
  SetTrace,
  ToolDefinition,
  ToolKind,
} from "./generated/types.js";
export type { VerifyOptions } from "./verify/options.js";
export { importTranscript } from "./record/import.js";
export type { ImportOptions, RecordOptions, Redaction } from "./record/options.js";
export { mergeReports } from "./evidence/merge.js";
export type {
  CaseEvidence,
  EffectProbe,
  EvidenceLevel,
  EvidenceReport,
  ToolEvidence,
} from "./evidence/types.js";
export { checkExecution } from "./execution/check.js";
export type {
  ExecutionCheck,
  ExecutionFinding,
  ExecutionFindings,
  ExecutionOptions,
  ExecutionReport,
  ExecutionResult,
} from "./execution/types.js";
export { scoreSelection } from "./selection/score.js";
export type {
  ExpectedCall,
  SelectedCall,
  SelectionOptions,
  SelectionOrder,
  SelectionResult,
  SelectionScore,
  SelectionVerdict,
} from "./selection/types.js";
