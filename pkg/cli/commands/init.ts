import type { Command } from "commander";
import { unusable } from "../../base/errors.js";
import { forTerminal, printNote } from "../../base/terminal.js";
import { plural, printable } from "../../base/wording.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import type { MockSet } from "../../engine/mock-set.js";
import { lint } from "../../features/authoring/lint.js";
import { type StarterOptions, starterSet } from "../../features/authoring/starter.js";
import { writeAtomically } from "../../node/atomic-write.js";
import { formatDiagnostic, loadError } from "../../node/diagnostics.js";
import { readToolsFile } from "../../node/documents.js";
import { MockFiles } from "../../node/mock-files.js";
import { toolsOption } from "../flags.js";
import { refuseExisting, repeated } from "../record-flags.js";

interface Flags {
  tools: string;
  out?: string;
  name?: string;
  records?: boolean;
  only?: string[];
  force?: boolean;
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a starter set, with a success and a failure for each tool")
    .addOption(toolsOption().makeOptionMandatory())
    .option("-o, --out <file>", "write the set here, not to standard output")
    .option("--name <name>", "the set's name")
    .option("--records", "give an OpenAPI document's collections tables, so that what is created can be read")
    .option(
      "--only <pattern>",
      "keep only the tools with this path or name, in which * is any text (repeatable)",
      repeated,
    )
    .option("--force", "overwrite the file if it exists")
    .action(init);
}

function init({ tools, out, name, records, only, force }: Flags): void {
  if (name?.trim() === "") throw unusable("--name is blank.");
  const set = starterFor(tools, { records, only });
  const count = Object.keys(set.tools ?? {}).length;
  if (count === 0) throw unusable(`${tools} defines no tools.`);
  const tables = Object.keys(set.records ?? {}).length;
  if (records && tables === 0)
    printNote(`${tools} has no operations that plainly form a collection, so the set has no tables.`);
  const text = `${JSON.stringify({ ...set, name: name ?? set.name }, null, 2)}\n`;
  if (out === undefined) return void process.stdout.write(forTerminal(text));
  refuseExisting(out, force);
  writeAtomically(out, text, { overwrite: force });
  printNote(
    `Wrote ${out} with ${plural(count, "tool")}${tables > 0 ? ` and ${plural(tables, "table")}` : ""}.`,
  );
}

function starterFor(file: string, options: StarterOptions): MockSet {
  const files = new MockFiles([], {}, readToolsFile(file));
  try {
    const set = starterSet(files.options.tools, options);
    // What was skipped in the definitions, and any response for which no sample fits.
    for (const finding of lint(set, files.options).filter(({ severity }) => severity === "warning")) {
      const { setIndex, pointer, message } = finding;
      printNote(
        setIndex < 0 ? formatDiagnostic(files.place(finding)) : `Edit ${printable(pointer)}: ${message}.`,
      );
    }
    return set;
  } catch (error) {
    throw error instanceof MockSetError
      ? loadError(error.diagnostics.map((found) => files.place(found)))
      : error;
  }
}
