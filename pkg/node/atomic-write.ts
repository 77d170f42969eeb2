import { randomUUID } from "node:crypto";
import { chmodSync, linkSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ToolmockError } from "../base/errors.js";
import { type FilePath, pathText, systemReason } from "./read-file.js";

/**
 * Writes a whole file or nothing. An existing file is refused with the code `file-exists`, unless `overwrite`
 * is set; it then keeps its permissions, and a symbolic link stays one.
 */
export function writeAtomically(
  path: FilePath,
  content: string | Uint8Array,
  { overwrite = false } = {},
): void {
  const file = pathText(path);
  try {
    const existing = overwrite ? statSync(file, { throwIfNoEntry: false }) : undefined;
    const target = existing ? realpathSync(file) : file;
    const draft = join(dirname(target), `.${basename(target)}.${randomUUID()}.tmp`);
    try {
      writeFileSync(draft, content, { mode: existing?.mode, flush: true });
      // The umask narrows the mode of a new file.
      if (existing) chmodSync(draft, existing.mode);
      // Unlike a rename, a link fails if the name is taken, with no gap between the check and the write.
      (overwrite ? renameSync : linkSync)(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (cause) {
    throw writeError(file, cause);
  }
}

export function writeError(file: string, cause: unknown): ToolmockError {
  return (cause as NodeJS.ErrnoException).code === "EEXIST"
    ? new ToolmockError("file-exists", `${file} already exists, and was left as it is.`, { cause })
    : new ToolmockError("unwritable-file", `cannot write ${file}: ${systemReason(cause)}`, { cause });
}
