import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { ToolmockError } from "../base/errors.js";
import { forTerminal, printNote } from "../base/terminal.js";
import { addDrift } from "./commands/drift.js";
import { addEdit } from "./commands/edit.js";
import { addEval } from "./commands/eval.js";
import { addImport } from "./commands/import.js";
import { addInit } from "./commands/init.js";
import { addLint } from "./commands/lint.js";
import { addMatch } from "./commands/match.js";
import { addMcp } from "./commands/mcp.js";
import { addPlayground } from "./commands/playground.js";
import { addReport } from "./commands/report.js";
import { addServe } from "./commands/serve.js";
import { addVerify } from "./commands/verify.js";
import { EXIT } from "./exit.js";
import { importModules } from "./set-modules.js";

// A command that needs a large library imports it inside its action, so the others start quickly.
const commands: ((program: Command) => void)[] = [
  // In the order that --help lists them.
  addInit,
  addMatch,
  addLint,
  addEdit,
  addPlayground,
  addServe,
  addMcp,
  addVerify,
  addImport,
  addDrift,
  addReport,
  addEval,
];

const program = new Command("toolmock").description(description).version(version).exitOverride();
program.configureOutput({ outputError: (text, write) => write(forTerminal(text)) });
program.hook("preAction", (_program, command) => importModules(command.name(), command.args));
for (const add of commands) add(program);

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  printNote(`error: standard output could not be written: ${error.message}`);
  process.exit(EXIT.unusable);
});

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message, and also throws after --help and --version.
  const fromParser = error instanceof CommanderError;
  if (!fromParser) printNote(error instanceof ToolmockError ? `error: ${error.message}` : inspect(error));
  process.exitCode = fromParser && error.exitCode === 0 ? EXIT.ok : EXIT.unusable;
}
