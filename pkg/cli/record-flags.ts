// What the commands that record, or read recordings and logs, share.

import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import type { Mocks } from "../api/types.js";
import { unusable } from "../base/errors.js";
import type { MockOptions } from "../engine/inputs.js";
import { readToolsFile } from "../node/documents.js";
import { loadRecordingMissing } from "../node/record-missing.js";
import { type RedactOptions, Redactor } from "../redact/redactor.js";
import { openFiles } from "./flags.js";
import { readNamedFile } from "./set-modules.js";

export interface RedactFlags {
  redact?: string[];
  redactEnv?: string[];
  keep?: string[];
}

export interface RecordFlags extends RedactFlags {
  name?: string;
  ignore?: string[];
  force?: boolean;
}

/** For a flag that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function addRedactFlags(command: Command): Command {
  return command
    .option("--redact <name>", "also remove the values of this name (repeatable)", repeated)
    .option(
      "--redact-env <variable>",
      "remove this variable's value wherever it occurs (repeatable)",
      repeated,
    )
    .option("--keep <name>", "keep a name that only looks like a credential's (repeatable)", repeated);
}

export function addRecordFlags(command: Command): Command {
  return addRedactFlags(
    command
      .option("--force", "replace the file if it exists")
      .option("--name <name>", "the name of the recorded set")
      .option(
        "--ignore <path>",
        "an argument that differs from run to run, or TOOL:PATH (repeatable)",
        repeated,
      ),
  );
}

export function recordMissingOption(): Option {
  return new Option(
    "--record-missing <file>",
    "replay this recording, send other calls live, and add them to it",
  );
}

/** The mocks of FILE..., with the recording of `--record-missing` after them if there is one. */
export function openRecording(
  files: readonly string[],
  flags: RedactFlags & { recordMissing?: string; ignore?: string[]; tools?: string },
  overrides?: MockOptions,
): Mocks {
  const { recordMissing: file, ignore, tools } = flags;
  if (file === undefined) return openFiles(files, overrides, tools).load();
  const definitions = tools === undefined ? undefined : readToolsFile(tools);
  return loadRecordingMissing(
    files.map(readNamedFile),
    { file, ignore, ...redactOptions(flags) },
    overrides,
    definitions,
  );
}

/** The definitions of `--tools`. They are loaded once by themselves, so that an error names its place in their file. */
export function readCheckedTools(file: string | undefined): unknown {
  if (file === undefined) return undefined;
  const files = openFiles([], {}, file);
  files.load().dispose();
  return files.options.tools;
}

/** A server that this process starts gets its environment, so with `startsServer` the credentials there count too. */
export function redactOptions(
  { redact, redactEnv = [], keep }: RedactFlags,
  startsServer = false,
): RedactOptions {
  const unset = redactEnv.find((variable) => !process.env[variable]);
  // The message does not repeat the name, since the user may have given the secret itself by mistake.
  if (unset !== undefined)
    throw unusable("--redact-env takes the name of an environment variable that is set.");
  const names = new Redactor({ redact, keep });
  const inherited = Object.entries(startsServer ? process.env : {}).flatMap(([variable, value = ""]) => {
    if (names.isCredential(variable, false, value)) return value.length >= 8 ? value : [];
    // Part of a value may be a credential, such as the password in DATABASE_URL.
    const setting = `${variable}=${value}`;
    return names
      .find(setting)
      .flatMap(({ range: [from, to] }) => (to - from >= 12 ? setting.slice(from, to) : []));
  });
  return { redact, keep, secrets: [...redactEnv.map((variable) => process.env[variable]), ...inherited] };
}

/** Refuses an existing file before any work is done. The write itself checks again. */
export function refuseExisting(file: string, force: boolean | undefined): void {
  if (force || !existsSync(file)) return;
  throw unusable(`${file} already exists, and was left as it is. Add --force to replace it.`);
}

/** The parser drops the `--` between files and a server's command, so it is looked up in the command line. */
export function splitAtCommand(operands: string[]): {
  files: string[];
  server?: { command: string; args: string[] };
} {
  const at = process.argv.indexOf("--");
  const [command, ...args] = at < 0 ? [] : process.argv.slice(at + 1);
  if (command === undefined) return { files: operands };
  return { files: operands.slice(0, -1 - args.length), server: { command, args } };
}
