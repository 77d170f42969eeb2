import { checkOptions } from "../../base/options.js";
import { printNote } from "../../base/terminal.js";
import { plural } from "../../base/wording.js";
import type { LearningSummary } from "../../engine/generated/types.js";
import { member, type Span, stringOf } from "../../engine/spans.js";
import { type RedactOptions, Redactor } from "../../redact/redactor.js";
import type { Place } from "./clean.js";

/** A place that credentials were removed from. It never holds their values. */
export interface Redaction extends Place {
  tool: string;
  count: number;
}

export interface RecordOptions extends RedactOptions {
  /** The set's name. */
  name?: string | undefined;
  /** For each case's `recorded.from`. */
  from?: string | undefined;
  /** For each case's `recorded.at`. By default the time of a live call, or of the import. */
  at?: string | Date | undefined;
  /** Arguments that differ from run to run: a path, or `tool:path` for one tool. */
  ignore?: readonly string[] | undefined;
  /** Is called for each place that credentials were removed from. By default the places are listed on standard error. */
  onRedact?: ((redaction: Redaction) => void) | undefined;
  /** Is called with what was left out, and why. By default the message goes to standard error. */
  onWarning?: ((message: string) => void) | undefined;
}

/** For a set that is made from whole runs, all at once. */
export interface LearnOptions extends RecordOptions {
  /** Learns tables and rules, so that the set also answers calls that no run made. */
  learn?: boolean | undefined;
  /** Hears what was learned, what was not, and the score. By default its text goes to standard error. */
  onLearned?: ((summary: LearningSummary) => void) | undefined;
}

export const LEARN_OPTIONS = ["learn", "onLearned"];

export interface ImportOptions extends LearnOptions {
  /** Keeps a result that is JSON inside a string as that string, for tools that return text. */
  keepText?: boolean | undefined;
  /** Imports only this run of the transcript, counted from 1. */
  run?: number | undefined;
  /** Tool definitions. They say which tools only read, and give names to the requests of a HAR file. */
  tools?: unknown;
}

const LISTS = ["ignore", "redact", "secrets", "keep"] as const;

export function checkRecordOptions(owner: string, options: LearnOptions, more: readonly string[] = []): void {
  checkOptions(owner, options, ["name", "from", "at", ...LISTS, "onRedact", "onWarning", ...more]);
  if (typeof (options.learn ?? false) !== "boolean")
    throw new TypeError(`The option learn of ${owner} must be true or false.`);
  for (const name of LISTS) {
    const fits = (entry: unknown) =>
      typeof entry === "string" ||
      (name === "secrets" && entry === undefined) ||
      (name === "redact" && Object.prototype.toString.call(entry) === "[object RegExp]");
    const list: unknown = options[name] ?? [];
    if (!Array.isArray(list) || !list.every(fits)) {
      throw new TypeError(
        `The option ${name} of ${owner} must be a list of text${name === "redact" ? " or patterns" : ""}.`,
      );
    }
  }
}

export function printRedaction({ tool, part, path, count }: Redaction): void {
  const where = path === "" ? `the ${part}` : `${JSON.stringify(path)} in the ${part}`;
  printNote(
    `toolmock: removed a credential from ${where} of ${JSON.stringify(tool)}${count > 1 ? ` (${count} times)` : ""}`,
  );
}

export function warnOf(options: RecordOptions): (message: string) => void {
  const warn = options.onWarning ?? ((message) => printNote(`toolmock: ${message}`));
  // A tool that is named by its address may have a credential in its name.
  return (message) => warn(message.replace(/https?:\/\/[^\s"]+/g, (url) => new Redactor(options).clean(url)));
}

export function warnOfUnanswered(
  calls: readonly { tool: string; result?: object | undefined }[],
  warn: (message: string) => void,
  ending = " that can be replayed",
): void {
  const counts = new Map<string, number>();
  for (const { tool, result } of calls) if (!result) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  for (const [tool, count] of counts)
    warn(`left out ${plural(count, "call")} of ${JSON.stringify(tool)} with no result${ending}`);
}

/** A recorded set notes the names that it was told to remove and to keep. They hold for later answers too. */
export function withNamesOf<Options extends RedactOptions>(set: Span | undefined, options: Options): Options {
  const meta = member(set, "meta");
  return {
    ...options,
    redact: [...textsAt(meta, "redact"), ...(options.redact ?? [])],
    keep: [...textsAt(meta, "keep"), ...(options.keep ?? [])],
  };
}

export function textsAt(span: Span | undefined, name: string): string[] {
  return member(span, name)?.children.flatMap((item) => stringOf(item) ?? []) ?? [];
}

/** Counts removals by place. */
export class Redactions {
  readonly #byPlace = new Map<string, Redaction>();

  add(tool: string, places: readonly Place[]): void {
    for (const { part, path } of places) {
      const key = JSON.stringify([tool, part, path]);
      this.#byPlace.set(key, { tool, part, path, count: (this.#byPlace.get(key)?.count ?? 0) + 1 });
    }
  }

  list(): Redaction[] {
    return [...this.#byPlace.values()];
  }
}
