import type { Command } from "commander";
import { print } from "../../base/terminal.js";
import { plural } from "../../base/wording.js";
import { type FileDiagnostic, formatDiagnostic } from "../../node/diagnostics.js";
import { readToolsFile } from "../../node/documents.js";
import { lintMockFiles } from "../../node/mock-files.js";
import { EXIT } from "../exit.js";
import { toolsOption, wholeNumber } from "../flags.js";
import { readNamedFile } from "../set-modules.js";

interface Flags {
  tools?: string;
  json?: boolean;
  strict?: boolean;
  maxAge?: number;
}

export function addLint(program: Command): void {
  program
    .command("lint")
    .description("report what is wrong with set and scenario files")
    .argument("<files...>", "set files, checked together, and scenario files, each checked by itself")
    .addOption(toolsOption())
    .option("--json", "print the diagnostics as a JSON list")
    .option("--strict", "fail on warnings too")
    .option("--max-age <days>", "warn of cases that were recorded longer ago", wholeNumber(0, 1_000_000))
    .action(lint);
}

function lint(files: string[], { tools, json, strict, maxAge }: Flags): void {
  const definitions = tools === undefined ? undefined : readToolsFile(tools);
  const found = lintMockFiles(files.map(readNamedFile), { maxAgeDays: maxAge }, definitions);
  print(json ? JSON.stringify(found) : [...found.map(formatDiagnostic), summary(found)].join("\n"));
  const fails = found.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
  process.exitCode = fails ? EXIT.no : EXIT.ok;
}

function summary(found: FileDiagnostic[]): string {
  const counts = Object.entries({ error: "error", warning: "warning", info: "note" }).flatMap(
    ([kind, noun]) => {
      const count = found.filter(({ severity }) => severity === kind).length;
      return count === 0 ? [] : plural(count, noun);
    },
  );
  return counts.length === 0 ? "No problems found." : `${counts.join(", ")}.`;
}
