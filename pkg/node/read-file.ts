import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { getSystemErrorMap } from "node:util";
import { ToolmockError } from "../base/errors.js";
import { exactUtf8 } from "../base/text.js";

export type FilePath = string | URL;

export function pathText(path: FilePath): string {
  return typeof path === "string" ? path : fileURLToPath(path);
}

/** A file's bytes. Throws a `ToolmockError` that names the file and the cause. */
export function readFile(path: FilePath): Uint8Array {
  const file = pathText(path);
  try {
    return readFileSync(file);
  } catch (cause) {
    throw readError(file, cause);
  }
}

/** A file's text, for a caller that writes it back: a byte order mark stays, and bytes that are not UTF-8 are refused. */
export function readExactText(path: FilePath): string {
  const text = exactUtf8(readFile(path));
  if (text !== undefined) return text;
  throw new ToolmockError("syntax", `${pathText(path)} is not UTF-8 text. Save it as UTF-8.`);
}

export function readError(file: string, cause: unknown): ToolmockError {
  return new ToolmockError("unreadable-file", `cannot read ${file}: ${systemReason(cause)}`, { cause });
}

/** Why a system call failed, in words and without its arguments. */
export function systemReason(cause: unknown): string {
  const { errno, message } = cause as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
