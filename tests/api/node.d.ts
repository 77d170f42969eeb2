declare function lintFiles(files: Files, options?: MockOptions): FileDiagnostic[];
declare function loadJournal(file: string | URL): LoadedJournal;
declare function loadMocks(files: Files, options?: MockOptions): Mocks;
declare function readSet(file: string | URL): Uint8Array;
declare function serveMocks(mocks: Mocks, options?: ServeOptions): Promise<RunningServer>;
export {
  type FileDiagnostic,
  type LoadedJournal,
  type RunningServer,
  type ServeOptions,
  lintFiles,
  loadJournal,
  loadMocks,
  readSet,
  serveMocks,
};
interface FileDiagnostic extends Diagnostic {
  file?: string;
}
interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}
interface ServeOptions {
  port?: number | undefined;
  live?: ((request: Request) => Promise<Response>) | undefined;
  timeoutCapMs?: number | undefined;
}
type Files = string | URL | readonly (string | URL)[];
type LoadedJournal = Pick<Mocks, "calls" | "verify">;
