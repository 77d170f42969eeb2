// Installs what the build and the tests lack. Imports only Node, because it runs before `npm ci`.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { findBrowser, howToInstall } from "./browsers.mjs";
import { capture, fail, fromRoot, run, which } from "./shell.mjs";

export const wasmTarget = "wasm32-unknown-unknown";

/** Tools are kept here, so that every clone on the machine can use them. */
export const cacheFolder = join(process.env["XDG_CACHE_HOME"] ?? join(homedir(), ".cache"), "toolmock");

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function lockedPackages(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/**
 * Runs `npm ci` unless everything in the lock file is installed already.
 * @param {string} [folder]
 */
export function ensureNpmPackages(folder = ".") {
  const installed = lockedPackages(fromRoot(folder, "node_modules/.package-lock.json"));
  const complete = Object.entries(lockedPackages(fromRoot(folder, "package-lock.json"))).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
  // Without --ignore-scripts, npm would run `prepare` and so start a second build.
  if (!complete) run("npm", ["ci", "--ignore-scripts", "--include=dev"], { cwd: fromRoot(folder) });
}

export function ensureWasmTarget() {
  if (!which("cargo")) fail("Building toolmock needs Rust. Install it from https://rustup.rs and try again.");
  if (existsSync(capture("rustc", ["--print", "target-libdir", "--target", wasmTarget]).trim())) return;
  if (!which("rustup"))
    fail(`Install Rust's standard library for ${wasmTarget}, the way you installed Rust.`);
  run("rustup", ["target", "add", wasmTarget]);
}

/** Returns the program that runs Rust's tests as wasm. Its version must be exactly that of the wasm-bindgen crate. */
export function ensureWasmTestRunner() {
  const lock = readFileSync(fromRoot("Cargo.lock"), "utf8");
  const version =
    /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1] ?? fail("Cargo.lock lacks wasm-bindgen.");
  const home = join(cacheFolder, `wasm-bindgen-${version}`);
  const program = "wasm-bindgen-test-runner";
  const executable = join(home, "bin", program);
  if (!existsSync(executable)) {
    console.error(`Compiling ${program} ${version} into ${home}. This happens once.`);
    // Optimising the runner would cost minutes here, and save a second or two in each run.
    run("cargo", [
      "install",
      "wasm-bindgen-cli",
      "--debug",
      "--version",
      version,
      "--root",
      home,
      "--bin",
      program,
    ]);
  }
  return executable;
}

/** @param {import("./browsers.mjs").Browser} browser */
export function ensureBrowser(browser) {
  if (findBrowser(browser)) return;
  if (process.getuid?.() !== 0 || !which("apt-get")) fail(howToInstall(browser));
  run("apt-get", ["update"]);
  run("apt-get", ["install", "--yes", "--no-install-recommends", browser.debianPackage], {
    env: { DEBIAN_FRONTEND: "noninteractive" },
  });
}

/** The oldest release of Node that is supported, and a current one. */
export const nodeMajors = [20, 26];

/**
 * Returns the executable of that major version of Node.
 * @param {number} major
 */
export function ensureNode(major) {
  if (process.version.startsWith(`v${major}.`)) return process.execPath;
  const setting = `NODE_${major}_PATH`;
  const home = join(cacheFolder, `node-${major}`);
  const executable = process.env[setting] ?? join(home, "bin/node");
  if (existsSync(executable)) return executable;
  if (process.env[setting] || !which("micromamba")) {
    fail(
      `The tests need Node ${major}. Set ${setting} to its executable, or install micromamba to have it fetched.`,
    );
  }
  run("micromamba", ["create", "--yes", "--prefix", home, "--channel", "conda-forge", `nodejs=${major}`]);
  return executable;
}
