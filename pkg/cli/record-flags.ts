// What `import`, `mcp --record` and `drift` share.

import { existsSync } from "node:fs";
import type { Command } from "commander";
import { unusable } from "../base/errors.js";
import { type RedactOptions, Redactor } from "../redact/redactor.js";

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

/** A server that this process starts gets its environment, so with `startsServer` the credentials there count too. */
export function redactOptions(
  { redact, redactEnv = [], keep }: RedactFlags,
  startsServer = false,
): RedactOptions {
  const unset = redactEnv.find((variable) => !process.env[variable]);
  // Not repeated in the message: it may be the secret itself, given in place of its variable's name.
  if (unset !== undefined)
    throw unusable("--redact-env takes the name of an environment variable that is set.");
  const names = new Redactor({ redact, keep });
  const inherited = Object.entries(startsServer ? process.env : {}).flatMap(([variable, value = ""]) => {
    if (names.isCredential(variable)) return value.length >= 8 ? value : [];
    // Such as the password in DATABASE_URL.
    const setting = `${variable}=${value}`;
    return names
      .find(setting)
      .flatMap(({ range: [from, to] }) => (to - from >= 12 ? setting.slice(from, to) : []));
  });
  return { redact, keep, secrets: [...redactEnv.map((variable) => process.env[variable]), ...inherited] };
}

/** Says so before any work is done. The write itself checks again. */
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
