import { type Command, InvalidArgumentError, Option } from "commander";
import { ToolmockError, unusable } from "../../base/errors.js";
import { parseJson } from "../../base/json-text.js";
import { print } from "../../base/terminal.js";
import { decodeUtf8 } from "../../base/text.js";
import { printable } from "../../base/wording.js";
import { parseTrials } from "../../engine/expectations.js";
import type { TextCall, TrialParts } from "../../engine/generated/types.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import { evaluate, evaluationText, type ScoredTrial } from "../../features/selection/evaluation.js";
import { inputSchemas, ORDERS, type Schemas, scoreText } from "../../features/selection/score.js";
import type { SelectionOrder } from "../../features/selection/types.js";
import { readTranscriptCalls } from "../../features/transcripts/transcript.js";
import { formatDiagnostic, placeInFile, topOf } from "../../node/diagnostics.js";
import { readFile } from "../../node/read-file.js";
import { credentialMask } from "../../redact/mask.js";
import { Redactor } from "../../redact/redactor.js";
import { EXIT } from "../exit.js";
import { readCheckedTools } from "../record-flags.js";

const MAX_ERRORS_LISTED = 20;

interface Flags {
  order: SelectionOrder;
  allowExtra?: boolean;
  tools?: string;
  minPass: number;
  json?: boolean;
}

/** A trial, and its place in its file as it is shown in messages. */
type Placed = [trial: TrialParts, place: string];

export function addEval(program: Command): void {
  program
    .command("eval")
    .description("score whether a model picked the right tools and arguments, without running any")
    .argument("<files...>", "trials, as a JSON list or JSON Lines")
    .addOption(new Option("--order <order>", "for trials that state none").choices(ORDERS).default("exact"))
    .option("--allow-extra", "let unexpected calls pass, in trials that do not say")
    .option("--tools <file>", "tool definitions, to check calls against their input schemas")
    .option("--min-pass <percent>", "fail if fewer of the trials pass", percent, 100)
    .option("--json", "print the totals and every trial's score as JSON")
    .action(run);
}

function percent(text: string): number {
  if (/^\d+(\.\d+)?%?$/.test(text) && parseFloat(text) <= 100) {
    if (/^0\.\d*[1-9]\d*$/.test(text))
      throw new InvalidArgumentError(`It is a percentage. If you mean ${text}%, add the sign.`);
    return parseFloat(text);
  }
  throw new InvalidArgumentError("Give a percentage from 0 to 100.");
}

function run(files: string[], flags: Flags): void {
  const schemas = inputSchemas(readCheckedTools(flags.tools));
  const trials = files
    .flatMap(readTrials)
    .map(([trial, place]) => at(place, () => score(trial, place, schemas, flags)));
  const evaluation = evaluate(trials);
  print(flags.json ? JSON.stringify(evaluation, null, 2) : evaluationText(evaluation));
  if ((evaluation.passed * 100) / trials.length < flags.minPass) process.exitCode = EXIT.no;
}

function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ToolmockError)) throw error;
    const [first] = error instanceof MockSetError ? error.diagnostics : [];
    const cause = first
      ? `at ${printable(first.pointer)}, ${first.message}. ${first.help ?? ""}`
      : error.message;
    throw unusable(`${place}: ${cause}`);
  }
}

function score(trial: TrialParts, place: string, schemas: Schemas, flags: Flags): ScoredTrial {
  const { name = place, transcript, tools, order = flags.order, allowExtra = flags.allowExtra } = trial;
  const calls = transcript === undefined ? trial.calls : callsIn(transcript);
  const own = tools === undefined ? schemas : inputSchemas(tools);
  // The scores end up in CI logs, so they show no credential.
  const mask = credentialMask(new Redactor());
  const options = { order: order as SelectionOrder, allowExtra };
  return { name, ...scoreText(trial.expected, calls, own, options, mask) };
}

function callsIn(transcript: string): TextCall[] {
  try {
    return readTranscriptCalls(transcript);
  } catch (error) {
    if (!(error instanceof ToolmockError)) throw error;
    throw unusable(`${error.message} In place of "transcript", list the "calls", or give [] for none.`);
  }
}

function readTrials(file: string): Placed[] {
  const bytes = readFile(file);
  const lines = splitLines(bytes);
  const isJsonLines = lines.length > 1 && parseJson(decodeUtf8(lines[0]![0])) !== undefined;
  const errors: string[] = [];
  const trials = (isJsonLines ? lines : [[bytes, 1] as const]).flatMap(([document, line]) => {
    try {
      const place = (index: number) => (isJsonLines ? `${file}:${line}` : `${file}, trial ${index + 1}`);
      return parseTrials(document).map((trial, index): Placed => [trial, place(index)]);
    } catch (error) {
      if (!(error instanceof MockSetError)) throw error;
      for (const found of error.diagnostics)
        errors.push(formatDiagnostic(placeInFile(found, { ...topOf(file), line })));
      return [];
    }
  });
  if (errors.length > 0) {
    const rest = errors.length > MAX_ERRORS_LISTED ? [`And ${errors.length - MAX_ERRORS_LISTED} more.`] : [];
    throw unusable([`${file} cannot be scored.`, ...errors.slice(0, MAX_ERRORS_LISTED), ...rest].join("\n"));
  }
  if (trials.length === 0) throw unusable(`${file} holds no trial.`);
  return trials;
}

/** The lines that are not blank, with their numbers. They stay bytes, so that the core can name a bad encoding. */
function splitLines(bytes: Uint8Array): [bytes: Uint8Array, line: number][] {
  const lines = Buffer.from(bytes).toString("latin1").split("\n");
  return lines.flatMap((text, index) =>
    text.trim() === "" ? [] : [[Buffer.from(text, "latin1"), index + 1]],
  );
}
