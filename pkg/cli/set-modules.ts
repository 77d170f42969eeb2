// Sets written in JavaScript. Only a module that is named on the command line is ever imported.

import { pathToFileURL } from "node:url";
import { unusable } from "../base/errors.js";
import { isObject } from "../base/objects.js";
import type { SetInput } from "../engine/inputs.js";
import { topOf } from "../node/diagnostics.js";
import { isModule, type MockFile, readMockFile } from "../node/documents.js";
import { readFile } from "../node/read-file.js";

/** The commands that only read their sets. The others rewrite them, or show them in a page. */
const TAKE_MODULES = ["match", "lint", "serve", "mcp"];

const imported = new Map<string, MockFile>();

/** Imports the modules among a command's operands. Those after `--` belong to a real server's command. */
export async function importModules(command: string, operands: readonly string[]): Promise<void> {
  if (!TAKE_MODULES.includes(command)) return;
  const dashes = process.argv.indexOf("--");
  const others = command === "mcp" && dashes >= 0 ? process.argv.length - dashes - 1 : 0;
  for (const file of operands.slice(0, operands.length - others).filter(isModule)) {
    const bytes = readFile(file);
    const { default: set } = await import(pathToFileURL(file).href).catch((error: unknown) => {
      throw unusable(`cannot import ${file}: ${String(error)}`);
    });
    if (!isObject(set)) throw unusable(`${file} must have a set as its default export.`);
    imported.set(file, {
      file,
      sets: [{ bytes, set: set as unknown as SetInput, origin: topOf(file) }],
      problems: [],
    });
  }
}

/** Reads one of a command's files. A module was already imported by `importModules`. */
export function readNamedFile(file: string): MockFile {
  return imported.get(file) ?? readMockFile(file);
}
