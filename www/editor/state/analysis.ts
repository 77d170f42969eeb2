import type { Mocks, ToolDefinition } from "toolmock";
import { loadTolerant } from "../../../pkg/authoring/tolerant.js";
import { Findings } from "./findings.js";

/** What the engine makes of one version of the text. */
export interface Analysis {
  text: string;
  mocks: Mocks;
  findings: Findings;
}

export function analyse(text: string, tools: readonly ToolDefinition[]): Analysis {
  const { mocks, diagnostics } = loadTolerant(text, tools.length > 0 ? { tools } : {});
  return { text, mocks, findings: new Findings(diagnostics) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
