declare function lintFiles(files: Files, options?: MockOptions): FileDiagnostic[];
declare function loadMocks(files: Files, options?: MockOptions): Mocks;
declare function readSet(file: string | URL): Uint8Array;
export { type FileDiagnostic, lintFiles, loadMocks, readSet };
interface FileDiagnostic extends Diagnostic {
  file?: string;
}
type Files = string | URL | readonly (string | URL)[];
