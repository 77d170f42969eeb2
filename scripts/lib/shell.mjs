// Running programs from the scripts. Imports only Node, because it is used before `npm ci`.

import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string[]} parts */
export const fromRoot = (...parts) => resolve(root, ...parts);

/** @typedef {{ cwd?: string, env?: Record<string, string> }} RunOptions */

/**
 * Ends the script with a message and no stack trace.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} options
 * @param {"inherit" | "pipe"} stdout
 */
function spawn(program, args, { cwd = root, env }, stdout) {
  const path = [fromRoot("node_modules/.bin"), process.env["PATH"]].join(delimiter);
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, PATH: path, ...env },
    stdio: ["ignore", stdout, "inherit"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (result.error) fail(`Could not run ${program}: ${result.error.message}`);
  if (result.status !== 0) fail(`Failed: ${[program, ...args].join(" ")}`);
  return result.stdout;
}

/**
 * Runs a program, which may be one that npm installed here, and ends the script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function run(program, args, options = {}) {
  spawn(program, args, options, "inherit");
}

/**
 * As `run`, but returns what the program printed.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function capture(program, args, options = {}) {
  return spawn(program, args, options, "pipe");
}

/** @param {string} file */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function which(...names) {
  const folders = (process.env["PATH"] ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}
