// What `toolmock` exports. Each runtime's entry adds its own way to load the wasm.

export { ToolmockError } from "../base/errors.js";
export { MockSetError } from "../engine/mock-set-error.js";
export { lint } from "../features/authoring/lint.js";
export { createMocks } from "../api/mocks.js";
export type { LintOptions } from "../features/authoring/lint.js";
export { readToolDefinitions } from "../engine/definitions.js";
export { type Rebinding, rebindTool } from "../features/authoring/rebind.js";
export { sampleFromSchema } from "../schema/sample.js";
export { type StarterOptions, starterSet } from "../features/authoring/starter.js";
export {
  type ResponseTemplate,
  responseTemplates,
  type TemplateOptions,
} from "../features/authoring/response-templates.js";
export type { Mocks } from "../api/types.js";
export type { ForkOverrides, MockOptions, MockRequest, SetInput, TableInput } from "../engine/inputs.js";
export type { MockCase, MockSet, MockSet as MockSetInput, MockTool, Scenario } from "../engine/mock-set.js";
export type { ResponseContext, ResponseFunction } from "../engine/functions.js";
export type { RecordChange, RecordKey, Records, Row } from "../engine/records.js";
export type { AnyTools, ToolType, ToolTypes } from "../engine/tool-types.js";
export type { Stub } from "../features/stubs/types.js";
export { sweepFaults } from "../api/sweep-faults.js";
export type { Sweep, SweepOptions, SweepRun } from "../features/sweep/types.js";
export { passRate } from "../api/pass-rate.js";
export type { PassRate, PassRateOptions, PassRateRun } from "../features/pass-rate/types.js";
export type { Timeline, TimelineEvent } from "../features/timeline/types.js";
export type { SchemaCheck } from "../schema/validate.js";
export type { Call, LiveResult } from "../session/call.js";
export type { FunctionOptions, MockFunctionOptions } from "../features/functions/options.js";
export type {
  CaseTrace,
  Check,
  Comparison,
  Condition,
  Decision,
  Diagnostic,
  Explanation,
  LearningSummary,
  MockResponse,
  MockTable,
  Policy,
  RawMatch,
  Reply,
  SetTrace,
  ToolDefinition,
  ToolKind,
  WhenEntry,
  WhenInput,
  WhereInput,
} from "../engine/generated/types.js";
export type { VerifyOptions } from "../features/verify/types.js";
export { importTranscript } from "../features/recording/import.js";
export type { ImportOptions, LearnOptions, RecordOptions, Redaction } from "../features/recording/options.js";
export { mergeReports } from "../features/evidence/merge.js";
export type {
  CaseEvidence,
  EffectProbe,
  EvidenceLevel,
  EvidenceReport,
  RecordEvidence,
  ToolEvidence,
} from "../features/evidence/types.js";
export { checkExecution } from "../api/check-execution.js";
export type {
  ExecutionCheck,
  ExecutionFinding,
  ExecutionFindings,
  ExecutionOptions,
  ExecutionReport,
  ExecutionResult,
} from "../features/execution/types.js";
export { scoreSelection } from "../features/selection/score.js";
export type {
  ExpectedCall,
  SelectedCall,
  SelectionOptions,
  SelectionOrder,
  SelectionResult,
  SelectionScore,
  SelectionVerdict,
} from "../features/selection/types.js";
