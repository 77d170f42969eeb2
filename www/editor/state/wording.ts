// The engine speaks to someone who writes JSON. This says the same to someone who fills in a form.

import type { Diagnostic } from "toolmock";
import { isLeftToOthers, keysOf } from "../../../pkg/entries/authoring.js";
import { COMPARISONS } from "./comparisons.js";
import { UNFINISHED } from "./findings.js";
import { type Place, syntaxError } from "./place.js";

const QUOTED_OR_CASE = /"(?:\\.|[^"\\])*"|\b(case) (\d+)/gi;
const IN_CONDITION = /^\/tools\/[^/]*\/cases\/\d+\/(when|(find|list)\/where)\//;
const TYPED_JSON =
  /\/(raw\/(subset|equals)|(otherwise|respond(\/\d+)?)\/(text|content|events|layout|mcp))$|^\/(mcp|records\/[^/]*\/(patch|rows\/[^/]*))$/;
const REMEDIES = new Map([
  ["no-failure-case", "Add a case, and pick one of the errors under Templates."],
  [
    "response-schema",
    "Write it as the real tool would answer. For a failure, pick an error under Templates.",
  ],
  ["unmocked-tool", "Their calls are left to the policy. Press Add tool to script one."],
  ["wrong-kind", "Remove it, or change the kind in the tool's settings."],
]);

/** The engine counts cases from 0, as code does. On screen they count from 1. */
export function inScreenNumbers(text: string): string {
  return text.replace(QUOTED_OR_CASE, (found, word?: string, index?: string) =>
    word ? `${word} ${Number(index) + 1}` : found,
  );
}

/** The controls that stand for a file's words. */
const CONTROLS: Record<string, string> = {
  matchCase: "Aa (match case)",
  otherwise: "Otherwise",
  keepLooking: "Keep looking",
  when: "When",
  whenState: "Needs state",
  setState: "Sets state",
  times: "Times",
  raw: "Raw match",
  isError: "Outcome",
  delayMs: "Delay",
  fault: "Fault",
  template: "Replace {{name}}",
  limits: "Limits",
  ...Object.fromEntries(Object.entries(COMPARISONS).map(([op, { words }]) => [op, `"${words}"`])),
};

/** Advice quotes fields and comparisons as a file spells them. This names their controls instead. */
export function inControlWords(advice: string): string {
  return advice.replaceAll(/"(\w+)"(?!:)/g, (quoted, word: string) =>
    Object.hasOwn(CONTROLS, word) ? (CONTROLS[word] as string) : quoted,
  );
}

/** What is left to do, where an error is only about something that has not been filled in yet. */
function leftToDo({ pointer, code }: Diagnostic, set: Place): string | undefined {
  if (code !== "bad-value" && code !== "missing-field") return undefined;
  const place = keysOf(pointer).reduce((parent, step) => parent.get(step), set);
  const { string } = place;
  if (pointer === "/name" && string?.trim() === "") return "Unfinished: give the set a name.";
  const notJson = TYPED_JSON.test(pointer) && string !== undefined && syntaxError(string);
  if (notJson) return `Unfinished. ${notJson}`;
  if (!IN_CONDITION.test(pointer)) return undefined;
  const isNamed = place.get("arg").exists || place.get("field").exists;
  // The short form has its path as a name, and null for a value that is still to come.
  const lacksPath = place.key === "" || (/\/\d+(\/not)*\/(arg|field)$/.test(pointer) && string === "");
  const lacksValue =
    place.kind === "null" || (isNamed && place.get("op").exists && !place.get("value").exists);
  const ends = place.items.map(({ typed }) => typed);
  const lacking = lacksPath
    ? `choose ${pointer.includes("/when/") ? "an argument" : "a field"}`
    : lacksValue
      ? "fill in a value"
      : ends.includes("") && `fill in both ${ends.some((end) => /^\d{4}-/.test(end)) ? "dates" : "numbers"}`;
  return lacking ? `Unfinished: ${lacking}. Until then this case is skipped.` : undefined;
}

const FOLLOW_A_RENAME =
  "If one of them is a tool of this set under a new name, open that tool and press Move cases. Otherwise press Add tool.";

/** `all` are the findings of the same set. */
export function forTheScreen(finding: Diagnostic, set: Place, all: readonly Diagnostic[]): Diagnostic {
  if (isLeftToOthers(finding)) {
    const help = `${finding.help ?? ""} This set loads only together with a set, conversation or test that gives it.`;
    return { ...finding, severity: "warning", help };
  }
  if (finding.severity === "error") {
    const message = leftToDo(finding, set);
    if (message) return { ...finding, code: UNFINISHED, message, help: undefined };
    const [top, table = "", part, row] = keysOf(finding.pointer);
    const isInList =
      top === "records" && part === "rows" && row && set.get(top).get(table).get(part).kind === "array";
    return isInList ? { ...finding, message: `row ${Number(row) + 1}: ${finding.message}` } : finding;
  }
  const mayBeRenamed = finding.code === "unmocked-tool" && all.some(({ code }) => code === "unknown-tool");
  // These quote the names of arguments and tools, which may be spelled like a field.
  const quotesNames = finding.code.startsWith("unknown-") || finding.code === "not-in-enum";
  const advice = quotesNames ? finding.help : finding.help && inControlWords(finding.help);
  const help = mayBeRenamed ? FOLLOW_A_RENAME : (REMEDIES.get(finding.code) ?? advice);
  return { ...finding, message: inScreenNumbers(finding.message), help: help && inScreenNumbers(help) };
}
