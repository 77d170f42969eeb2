declare function lintFiles(files: Files, options?: LintOptions): FileDiagnostic[];
declare function loadJournal(file: string | URL, options?: LoadJournalOptions): LoadedJournal;
declare function loadMocks<Tools = unknown>(
  files: Files,
  {
    recordMissing,
    ...options
  }?: LoadOptions & {
    tools?: Tools;
  },
): Mocks<ToolsOf<Tools>>;
declare function readSet(file: string | URL): Uint8Array;
declare function recordModel(mocks: Mocks, origin: string, options?: RecordModelOptions): void;
declare function saveRecording(
  file: string | URL,
  mocks: Mocks | readonly Mocks[],
  options?: SaveRecordingOptions,
): void;
declare function serveMocks(mocks: Mocks, options?: ServeOptions): Promise<RunningServer>;
export {
  type FileDiagnostic,
  type LoadJournalOptions,
  type LoadOptions,
  type LoadedJournal,
  type RecordMissingOptions,
  type RecordModelOptions,
  type RunningServer,
  type SaveRecordingOptions,
  type ServeOptions,
  lintFiles,
  loadJournal,
  loadMocks,
  readSet,
  recordModel,
  saveRecording,
  serveMocks,
};
interface FileDiagnostic extends Diagnostic {
  file?: string;
}
interface ListenOptions {
  port?: number | undefined;
  control?: boolean | undefined;
}
interface LoadJournalOptions {
  allRuns?: boolean | undefined;
}
interface LoadOptions extends MockOptions {
  recordMissing?: string | URL | RecordMissingOptions | undefined;
}
interface RecordMissingOptions extends RecordOptions {
  file: string | URL;
}
interface RecordModelOptions extends RedactOptions {
  file?: string | URL | undefined;
  vary?: readonly Varying[] | undefined;
}
interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}
interface SaveRecordingOptions extends LearnOptions {
  overwrite?: boolean | undefined;
}
interface ServeOptions extends ListenOptions {
  live?: ((request: Request) => Promise<Response>) | undefined;
  timeoutCapMs?: number | undefined;
}
type Files = string | URL | readonly (string | URL)[];
type LoadedJournal = Pick<Mocks, "calls" | "verify" | "report" | "timeline">;
type Varying = "date" | "uuid" | RegExp;
