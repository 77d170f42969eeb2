declare function lintFiles(files: Files, options?: LintOptions): FileDiagnostic[];
declare function loadJournal(file: string | URL): LoadedJournal;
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
declare function saveRecording(
  file: string | URL,
  mocks: Mocks | readonly Mocks[],
  options?: SaveRecordingOptions,
): void;
declare function serveMocks(mocks: Mocks, options?: ServeOptions): Promise<RunningServer>;
export {
  type FileDiagnostic,
  type LoadOptions,
  type LoadedJournal,
  type RecordMissingOptions,
  type RunningServer,
  type SaveRecordingOptions,
  type ServeOptions,
  lintFiles,
  loadJournal,
  loadMocks,
  readSet,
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
interface LoadOptions extends MockOptions {
  recordMissing?: string | URL | RecordMissingOptions | undefined;
}
interface RecordMissingOptions extends RecordOptions {
  file: string | URL;
}
interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}
interface SaveRecordingOptions extends RecordOptions {
  overwrite?: boolean | undefined;
}
interface ServeOptions extends ListenOptions {
  live?: ((request: Request) => Promise<Response>) | undefined;
  timeoutCapMs?: number | undefined;
}
type Files = string | URL | readonly (string | URL)[];
type LoadedJournal = Pick<Mocks, "calls" | "verify" | "report">;
