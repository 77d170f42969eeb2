/** The file and line from which `callee` was called, relative to the working folder if it is inside. */
export function placeOfCall(callee: Function): string {
  const trace: { stack?: unknown } = {};
  Error.captureStackTrace?.(trace, callee);
  const [, file, line] = /(?:\(|\bat (?![^\n]*\()|@)([^\n]+?):(\d+):\d+\)?$/m.exec(String(trace.stack)) ?? [];
  if (file === undefined) return "an unknown line";
  const path = (file.startsWith("file://") ? decodeURIComponent(new URL(file).pathname) : file)
    .replaceAll("\\", "/")
    .replace(/^\/(?=[a-z]:)/i, "");
  const folder = `${globalThis.process?.cwd?.().replaceAll("\\", "/")}/`;
  return `${path.startsWith(folder) ? path.slice(folder.length) : path}:${line}`;
}
