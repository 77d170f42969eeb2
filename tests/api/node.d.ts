declare function lintFiles(files: Files, options?: LintOptions): FileDiagnostic[];
declare function loadJournal(file: string | URL): LoadedJournal;
declare function loadMocks(files: Files, options?: MockOptions): Mocks;
declare function readSet(file: string | URL): Uint8Array;
declare function saveRecording(
  file: string | URL,
  mocks: Mocks | readonly Mocks[],
  options?: SaveRecordingOptions,
): void;
declare function serveMocks(mocks: Mocks, options?: ServeOptions): Promise<RunningServer>;
export {
  type FileDiagnostic,
  type LoadedJournal,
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
interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}
interface SaveRecordingOptions extends RecordOptions {
  overwrite?: boolean | undefined;
}
interface ServeOptions {
  port?: number | undefined;
  live?: ((request: Request) => Promise<Response>) | undefined;
  timeoutCapMs?: number | undefined;
}
type Files = string | URL | readonly (string | URL)[];
type LoadedJournal = Pick<Mocks, "calls" | "verify" | "report">;
