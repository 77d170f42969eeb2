import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { fromRoot, root } from "../../scripts/lib/shell.mjs";

export const cliPath = fromRoot("dist/esm/cli.js");

/** A folder, removed after the test, with these files: text or bytes as they are, anything else as JSON. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "toolmock-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const asIs = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), asIs ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

/** Runs the built command line to its end: in a new folder with `files`, or in `cwd`, or in the checkout. */
export function toolmock(args, { input = "", files, cwd = files ? folderWith(files) : root } = {}) {
  const options = { cwd, input, encoding: "utf8", maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args], options);
  return { status, stdout, stderr };
}
