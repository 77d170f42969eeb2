// Compiles crates/wasm into pkg/engine/generated/wasm.

import { spawn } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { cacheFolder, ensureWasmTarget, wasmTarget } from "../lib/setup.mjs";
import { capture, fromRoot, root, run } from "../lib/shell.mjs";
import { unlessFresh } from "../lib/stamp.mjs";
import { crateNotices } from "./notices.mjs";

const out = "pkg/engine/generated/wasm";
const wasmFile = `${out}/toolmock_bg.wasm`;

/** The tool is compiled in the cache, so that a second clone need not compile it again. */
const bindgenTool = [
  "--locked",
  "--package",
  "toolmock-bindgen",
  "--target-dir",
  join(cacheFolder, "bindgen"),
];

/**
 * Returns the path of the compiled module.
 * @param {boolean} quick
 */
function compile(quick) {
  const profile = quick ? "quick" : "release";
  // Panic locations would otherwise carry this machine's paths into the package.
  const rustflags = [
    `--remap-path-prefix=${process.env["CARGO_HOME"] ?? join(homedir(), ".cargo")}=cargo`,
    `--remap-path-prefix=${capture("rustc", ["--print", "sysroot"]).trim()}=rust`,
  ];
  const config = `target.${wasmTarget}.rustflags=${JSON.stringify(rustflags)}`;
  // The crate is built as a cdylib alone: beside an rlib, Cargo would leave out link-time optimisation.
  const library = ["--package", "toolmock-wasm", "--lib", "--crate-type", "cdylib"];
  run("cargo", [
    "rustc",
    "--locked",
    ...library,
    "--target",
    wasmTarget,
    "--profile",
    profile,
    "--config",
    config,
  ]);
  const metadata = JSON.parse(capture("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  return join(metadata.target_directory, wasmTarget, profile, "toolmock_wasm.wasm");
}

/** @param {string} compiled */
function bind(compiled) {
  rmSync(fromRoot(out), { recursive: true, force: true });
  run("cargo", ["run", ...bindgenTool, "--", compiled, out]);
  // wasm-bindgen declares the file as an instance, but pkg/entries/workerd.ts imports it as a compiled module.
  rmSync(fromRoot(`${wasmFile}.d.ts`));
  writeFileSync(
    fromRoot(out, "toolmock_bg.d.wasm.ts"),
    "declare const compiled: WebAssembly.Module;\nexport default compiled;\n",
  );
}

function optimise() {
  // The wasm compresses better with similar functions side by side, and with large functions left out of their callers.
  const passes = ["-Oz", "--one-caller-inline-max-function-size=20", "--reorder-functions-by-name"];
  run("wasm-opt", [wasmFile, ...passes, "--strip-debug", "--output", wasmFile]);
}

/** Most entries carry the wasm as text in a script, so that no bundler has to be told about it. */
function inline() {
  const base64 = readFileSync(fromRoot(wasmFile), "base64");
  writeFileSync(fromRoot(out, "bytes.js"), `export const wasmBase64 = "${base64}";\n`);
  writeFileSync(fromRoot(out, "bytes.d.ts"), "export declare const wasmBase64: string;\n");
}

/** @param {{ quick: boolean }} options Quick is for development: bigger and slower, but built in seconds. */
export function buildWasm({ quick }) {
  const inputs = [
    "src",
    "crates",
    "Cargo.toml",
    "Cargo.lock",
    "scripts/build/wasm.mjs",
    "scripts/build/notices.mjs",
  ];
  unlessFresh({ stamp: `${out}/.stamp`, inputs, settings: `quick=${quick}` }, () => {
    ensureWasmTarget();
    // Compiling the wasm mostly uses one core, so the tool is compiled meanwhile. `cargo run` later waits for it.
    spawn("cargo", ["build", ...bindgenTool], { cwd: root, stdio: "ignore" }).unref();
    bind(compile(quick));
    if (!quick) optimise();
    inline();
    writeFileSync(fromRoot(out, "notices.txt"), crateNotices());
  });
}
