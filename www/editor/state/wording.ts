// The engine speaks to someone who writes JSON. This says the same to someone who fills in a form.

import type { Diagnostic } from "toolmock";
import { keysOf } from "../../../pkg/entries/authoring.js";
import { COMPARISONS } from "../cases/comparisons.js";
import { UNFINISHED } from "./findings.js";
import { type Place, syntaxError } from "./place.js";

const QUOTED_OR_CASE = /"(?:\\.|[^"\\])*"|\b(case) (\d+)/gi;
const IN_CONDITION = /^\/tools\/[^/]*\/cases\/\d+\/when\/\d+/;
const TYPED_JSON = /\/(raw\/(subset|equals)|(otherwise|respond(\/\d+)?)\/(text|content))$/;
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
function renumbered(text: string): string {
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
  const at = (path: string): Place => keysOf(path).reduce((place, step) => place.get(step), set);
  const { string } = at(pointer);
  if (pointer === "/name" && string?.trim() === "") return "Unfinished: give the set a name.";
  const notJson = TYPED_JSON.test(pointer) && string !== undefined && syntaxError(string);
  if (notJson) return `Unfinished. ${notJson}`;
  const condition = IN_CONDITION.exec(pointer)?.[0];
  if (condition === undefined) return undefined;
  const [arg, op, value] = ["arg", "op", "value"].map((key) => at(condition).get(key)) as [
    Place,
    Place,
    Place,
  ];
  const lacksValue = pointer === condition && arg.exists && op.exists && !value.exists;
  const lacksBound = pointer === value.pointer && value.items.some((bound) => bound.string === "");
  const lacksArg = pointer === arg.pointer && string === "";
  const lacking = lacksArg
    ? "choose an argument"
    : lacksValue
      ? "fill in a value"
      : lacksBound && "fill in both numbers";
  return lacking ? `Unfinished: ${lacking}. Until then this case is skipped.` : undefined;
}

const FOLLOW_A_RENAME =
  "If one of them is a tool of this set under a new name, open that tool and press Move cases. Otherwise press Add tool.";

/** `all` are the findings of the same set. */
export function forTheScreen(finding: Diagnostic, set: Place, all: readonly Diagnostic[]): Diagnostic {
  if (finding.severity === "error") {
    const message = leftToDo(finding, set);
    return message ? { ...finding, code: UNFINISHED, message, help: undefined } : finding;
  }
  const mayBeRenamed = finding.code === "unmocked-tool" && all.some(({ code }) => code === "unknown-tool");
  // These quote the names of arguments and tools, which may be spelled like a field.
  const quotesNames = finding.code.startsWith("unknown-") || finding.code === "not-in-enum";
  const advice = quotesNames ? finding.help : finding.help && inControlWords(finding.help);
  const help = mayBeRenamed ? FOLLOW_A_RENAME : (REMEDIES.get(finding.code) ?? advice);
  return { ...finding, message: renumbered(finding.message), help: help && renumbered(help) };
}
