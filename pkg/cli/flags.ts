// Flags and arguments that several commands take.

import { Argument, InvalidArgumentError, Option } from "commander";
import { unusable } from "../base/errors.js";
import type { MockOptions } from "../engine/inputs.js";
import { checkedHeaders } from "../features/real/http.js";
import { readToolsFile } from "../node/documents.js";
import { MockFiles } from "../node/mock-files.js";
import { readNamedFile } from "./set-modules.js";

/** The FILE... that most commands take. */
export function filesArgument(): Argument {
  return new Argument("<files...>", "set files, tried in order, and at most one scenario file");
}

export function toolsOption(): Option {
  return new Option(
    "--tools <file>",
    "tool definitions: OpenAI, Anthropic, Gemini, Bedrock, MCP or OpenAPI 3",
  );
}

/** Reads FILE..., and a file of tool definitions if one is named. `.load()` then gives the mocks. */
export function openFiles(files: readonly string[], overrides?: MockOptions, toolsFile?: string): MockFiles {
  const tools = toolsFile === undefined ? undefined : readToolsFile(toolsFile);
  return new MockFiles(files.map(readNamedFile), overrides, tools);
}

/** Splits a flag's value at `separator`. The error never repeats the value, which may hold a credential. */
export function pair(entry: string, separator: string, usage: string): [string, string] {
  const at = entry.indexOf(separator);
  if (at < 1) throw unusable(usage);
  return [entry.slice(0, at).trim(), entry.slice(at + 1).trim()];
}

/** Reads the values of `--header`. */
export function parseHeaders(lines: readonly string[] = []): Record<string, string> {
  const headers = Object.fromEntries(lines.map((line) => pair(line, ":", '--header takes "Name: value".')));
  checkedHeaders(headers);
  return headers;
}

/** Reads a flag's value as a whole number in a range. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}
