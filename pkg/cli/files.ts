import { Argument } from "commander";
import type { MockOptions } from "../core/types.js";
import { readDocument, readMockFile } from "../node/documents.js";
import { MockFiles } from "../node/mock-files.js";

/** The FILE... that most commands take. */
export function filesArgument(): Argument {
  return new Argument("<files...>", "set files, tried in order, and at most one scenario file");
}

/** Reads FILE..., and a file of tool definitions if one is named. `.load()` then gives the mocks. */
export function openFiles(files: readonly string[], overrides?: MockOptions, toolsFile?: string): MockFiles {
  const tools = toolsFile === undefined ? undefined : readDocument(toolsFile);
  return new MockFiles(files.map(readMockFile), overrides, tools);
}
