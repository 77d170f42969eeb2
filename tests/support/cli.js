import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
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

/** Runs the command line without blocking, so that this process's servers can answer it. */
export async function run(args, cwd, env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] };
  const child = spawn(process.execPath, [cliPath, ...args], options);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}

/** Runs a module in a process of its own, which is stopped well before a default `timeout` cap would end it. */
export function runScript(source, nodeFlags = []) {
  const options = { cwd: root, encoding: "utf8", timeout: 20_000 };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...nodeFlags, "--input-type=module", "-e", source],
    options,
  );
  return { status, stdout, stderr };
}

/** Starts a command that serves HTTP, and waits for its address. `stop` gives its exit code and standard error. */
export async function startCommand(args, cwd) {
  const child = spawn(process.execPath, [cliPath, ...args], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[status], stderr]) => ({
    status,
    stderr,
  }));
  const endedEarly = ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), endedEarly]);
  return { url, stop: (signal = "SIGTERM") => child.kill(signal) && ended };
}
