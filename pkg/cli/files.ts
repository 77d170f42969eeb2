import { Argument, Option } from "commander";
import type { MockOptions } from "../core/types.js";
import { readMockFile, readToolsFile } from "../node/documents.js";
import { MockFiles } from "../node/mock-files.js";

/** The FILE... that most commands take. */
export function filesArgument(): Argument {
  return new Argument("<files...>", "set files, tried in order, and at most one scenario file");
}

export function toolsOption(): Option {
  return new Option("--tools <file>", "tool definitions: OpenAI, Anthropic, Gemini, MCP or OpenAPI 3");
}

/** Reads FILE..., and a file of tool definitions if one is named. `.load()` then gives the mocks. */
export function openFiles(files: readonly string[], overrides?: MockOptions, toolsFile?: string): MockFiles {
  const tools = toolsFile === undefined ? undefined : readToolsFile(toolsFile);
  return new MockFiles(files.map(readMockFile), overrides, tools);
}
