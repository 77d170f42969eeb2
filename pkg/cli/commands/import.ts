import { basename, parse } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { ToolmockError, unusable } from "../../base/errors.js";
import { print, printNote } from "../../base/terminal.js";
import { plural } from "../../base/wording.js";
import { importedCalls, inRun } from "../../features/recording/import.js";
import { type ImportOptions, warnOf } from "../../features/recording/options.js";
import type { RecordedCall } from "../../features/recording/recorded-call.js";
import { recordedSetText } from "../../features/recording/recorded-set.js";
import { writeAtomically } from "../../node/atomic-write.js";
import { readFile } from "../../node/read-file.js";
import { toolsOption, wholeNumber } from "../flags.js";
import {
  addRecordFlags,
  readCheckedTools,
  type RecordFlags,
  redactOptions,
  refuseExisting,
} from "../record-flags.js";

interface Flags extends RecordFlags {
  out?: string;
  at?: string;
  keepText?: boolean;
  learn?: boolean;
  run?: number;
  tools?: string;
}

export function addImport(program: Command): void {
  const command = program
    .command("import")
    .description("turn transcripts, traces or HAR files into a set")
    .argument("<files...>", "transcripts as JSON or JSON Lines, or - for standard input")
    .option("-o, --out <file>", "write the set here, not to standard output");
  addRecordFlags(command)
    .option("--at <time>", "when the runs took place, as an ISO 8601 time (default: now)")
    .option("--learn", "learn tables and rules that also answer calls which no run made")
    .option("--keep-text", "replay JSON that is inside a text result as text")
    .option(
      "--run <number>",
      "import only this run, counted from 1 over all the files",
      wholeNumber(1, 2 ** 31),
    )
    .addOption(toolsOption())
    .action(importFiles);
}

async function importFiles(files: string[], flags: Flags): Promise<void> {
  if (flags.out !== undefined) refuseExisting(flags.out, flags.force);
  const [first = "-"] = files;
  const name = flags.name ?? (first === "-" ? "Imported transcript" : parse(first).name);
  const options = { ...redactOptions(flags), ignore: flags.ignore, at: flags.at, learn: flags.learn, name };
  const definitions = readCheckedTools(flags.tools);
  let all: RecordedCall[] = [];
  for (const file of files) {
    const runsBefore = (all.at(-1)?.run ?? -1) + 1;
    const own = await callsIn(file, { keepText: flags.keepText, tools: definitions });
    all = all.concat(own.map(({ run, ...call }) => ({ ...call, run: runsBefore + run })));
  }
  const calls = inRun(all, flags.run);
  const answered = calls.filter(({ result }) => result);
  if (answered.length === 0) {
    throw unusable(`found no tool call with a result in ${files.map(shownName).join(", ")}.`);
  }
  const text = recordedSetText(calls, options, false);
  if (flags.out === undefined) return print(text.trimEnd());
  writeAtomically(flags.out, text, { overwrite: flags.force });
  const tools = new Set(answered.map(({ tool }) => tool));
  printNote(`Wrote ${flags.out} from ${plural(answered.length, "call")} of ${plural(tools.size, "tool")}.`);
}

async function callsIn(file: string, options: ImportOptions): Promise<RecordedCall[]> {
  const bytes = file === "-" ? await buffer(process.stdin) : readFile(file);
  const onWarning = (message: string) => warnOf({})(`${shownName(file)}: ${message}`);
  try {
    const from = basename(shownName(file));
    return importedCalls(bytes, { ...options, onWarning }).map((call) => ({ ...call, from }));
  } catch (error) {
    throw error instanceof ToolmockError ? unusable(`${shownName(file)}: ${error.message}`) : error;
  }
}

function shownName(file: string): string {
  return file === "-" ? "standard input" : file;
}
