// A snapshot of what users can depend on, so that a change to it shows in review: the declarations of
// each import path, and the command line's help.

import { existsSync, readdirSync } from "node:fs";
import { format } from "oxfmt";
import { parseSync } from "rolldown/utils";
import { bundleDeclarations } from "../build/declarations.mjs";
import { entries } from "../entries.mjs";
import { manifest } from "../lib/manifest.mjs";
import { capture, fail, fromRoot, run } from "../lib/shell.mjs";

const folder = "tests/api";

/**
 * Everything that an entry exports or that its exports mention, without comments.
 * @param {string} source
 */
async function statementsOf(source) {
  const [{ code }] = await bundleDeclarations({ entry: source });
  const { program, comments } = parseSync("entry.d.ts", code);
  const blanked = comments.reduce(
    (text, { start, end }) => text.slice(0, start) + " ".repeat(end - start) + text.slice(end),
    code,
  );
  return program.body.map(({ start, end }) => blanked.slice(start, end).replaceAll(/\s*\n\s*/g, "\n"));
}

/**
 * The help of a command and of all those under it.
 * @param {string[]} command
 * @returns {string[]}
 */
function helpOf(command) {
  const help = capture(process.execPath, [manifest.bin.toolmock, ...command, "--help"]);
  const listed = /^Commands:\n((?: .*\n)+)/m.exec(help)?.[1] ?? "";
  const names = (listed.match(/(?<=^ {2})[\w-]+/gm) ?? []).filter((name) => name !== "help");
  return [help, ...names.flatMap((name) => helpOf([...command, name]))];
}

export async function generateApiSnapshot() {
  run(process.execPath, ["scripts/build.mjs", "js"]);
  /** @type {Record<string, string>} */
  const files = { [`${folder}/cli.txt`]: helpOf([]).join(`\n${"-".repeat(80)}\n\n`) };
  /** @type {string[]} */
  let inIndex = [];
  for (const [name, { source }] of Object.entries(entries)) {
    const statements = await statementsOf(source);
    const own = statements.filter((statement) => !inIndex.includes(statement)).toSorted();
    if (name === "index") inIndex = statements;
    files[`${folder}/${name}.d.ts`] = (await format("entry.d.ts", own.join("\n"), { printWidth: 110 })).code;
  }
  const onDisk = existsSync(fromRoot(folder)) ? readdirSync(fromRoot(folder)) : [];
  const dropped = onDisk.find((file) => !files[`${folder}/${file}`]);
  if (dropped) fail(`${folder}/${dropped} has no entry any more. If dropping it is meant, delete the file.`);
  return files;
}
