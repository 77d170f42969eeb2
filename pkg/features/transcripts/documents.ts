import { ToolmockError } from "../../base/errors.js";
import { isBytes, toJsonText } from "../../base/json-text.js";
import { exactUtf8, withoutBom } from "../../base/text.js";
import { jsonSyntaxError } from "../../engine/json-editing.js";
import { isContainer, readSpans, type Span } from "../../engine/spans.js";
import { withSentInput } from "./readers/ai-sdk.js";

/** A transcript's JSON values: one, or several in a row. */
export function readDocuments(input: unknown): Span[] {
  const text = transcriptText(input);
  const whole = readSpans(text);
  if (whole && !isContainer(whole)) {
    throw new ToolmockError(
      "bad-value",
      `A transcript is a list of messages or an object that holds one, not ${whole.kind === "null" ? "null" : `a ${whole.kind}`}.`,
    );
  }
  if (whole) return [whole];
  const filled = valuesInRow(text).filter(({ source }) => source.trim() !== "");
  if (filled.length === 0) throw new ToolmockError("syntax", "The transcript is empty.");
  if (!readSpans(filled[0]?.source ?? "")) throw refusal("The transcript is not JSON or JSON Lines", text);
  return filled.map(({ source, line }) => {
    const value = readSpans(source);
    if (value) return value;
    const subject = source.includes("\n") ? "The value from line" : "Line";
    throw refusal(`${subject} ${line} of the transcript is not JSON`, "\n".repeat(line - 1) + source);
  });
}

/** Splits text into JSON values. Each has one line, or is indented with only its outer brackets at the margin, as jq prints it. */
function valuesInRow(text: string): { source: string; line: number }[] {
  const lines = text.split(/\r\n?|\n/);
  const isIndented = /^\s*[[{] *[\r\n]/.test(text);
  const ends = lines.flatMap((line, index) => (!isIndented || /^[\]}] *$/.test(line) ? index + 1 : []));
  return [0, ...ends].map((start, index) => ({
    source: lines.slice(start, ends[index]).join("\n"),
    line: start + 1,
  }));
}

function transcriptText(input: unknown): string {
  if (typeof input !== "string" && !isBytes(input)) return toJsonText(input, "The transcript", asLogged);
  const text = typeof input === "string" ? input : exactUtf8(input);
  if (text === undefined)
    throw new ToolmockError("syntax", "The transcript is not UTF-8 text. Save it as UTF-8.");
  return withoutBom(text);
}

/** An AI SDK step holds the error that a tool threw, which JSON would write as `{}`. */
function asLogged(_key: string, value: unknown): unknown {
  const isError = Object.prototype.toString.call(value) === "[object Error]";
  return isError ? (value as Error).message : withSentInput(value);
}

/** The engine's reader names the line, the column and the cause. */
function refusal(subject: string, text: string): ToolmockError {
  const found = jsonSyntaxError(text);
  return new ToolmockError(found?.code ?? "syntax", found ? `${subject}: ${found.message}` : `${subject}.`);
}
