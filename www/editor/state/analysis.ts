import type { Diagnostic, Mocks } from "toolmock";
import { loadTolerant } from "../../../pkg/entries/authoring.js";
import { Findings } from "./findings.js";
import { type Place, readJson } from "./place.js";
import { forTheScreen } from "./wording.js";

/** What the engine makes of one version of the text. */
export interface Analysis {
  text: string;
  mocks: Mocks;
  /** As the engine gave them. */
  diagnostics: readonly Diagnostic[];
  findings: Findings;
}

export function analyse(text: string, tools: unknown, set: Place = readJson(text)): Analysis {
  const { mocks, diagnostics } = loadTolerant(text, { tools });
  return {
    text,
    mocks,
    diagnostics,
    findings: new Findings(diagnostics.map((each) => forTheScreen(each, set, diagnostics))),
  };
}
