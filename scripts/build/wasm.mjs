// Compiles the crate into pkg/engine/generated/wasm.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ensureWasmBindgen, ensureWasmTarget, wasmTarget } from "../lib/setup.mjs";
import { capture, fromRoot, run } from "../lib/shell.mjs";
import { unlessFresh } from "../lib/stamp.mjs";
import { crateNotices } from "./notices.mjs";

const out = "pkg/engine/generated/wasm";
const wasmFile = `${out}/toolmock_bg.wasm`;

const crateFeatures = ["--features", "allocator"];

const quickProfile = [
  'inherits="release"',
  'lto="off"',
  "opt-level=1",
  "codegen-units=256",
  "incremental=true",
];

// What rustc turns on for this target. wasm-opt must accept these and use nothing newer.
const wasmFeatures = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
];

/** Copying a struct with one instruction, not word by word, saves a twentieth of the size. Older compilers cannot. */
function compactCopies() {
  const known = capture("rustc", ["-Cllvm-args=--help-hidden"]);
  return ["--max-store-memcpy", "--max-store-memmove"]
    .filter((flag) => known.includes(flag))
    .map((flag) => `-Cllvm-args=${flag}=1`);
}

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
    // Node compiles a wrapper at start-up for each signature that has a reference in it, so objects cross as numbers.
    // wasm-bindgen goes by the linker's list of features, which has the standard library's, so that list is dropped.
    "-Ctarget-feature=-reference-types",
    "-Clink-arg=--strip-all",
    "-Clink-arg=--keep-section=name",
  ];
  const settings = [
    `target.${wasmTarget}.rustflags=${JSON.stringify(rustflags)}`,
    ...(quick ? quickProfile.map((setting) => `profile.quick.${setting}`) : []),
  ].flatMap((setting) => ["--config", setting]);
  // As a cdylib alone: beside an rlib, Cargo would leave out link-time optimisation.
  const what = ["--lib", "--crate-type", "cdylib", "--target", wasmTarget, "--profile", profile];
  run("cargo", [
    "rustc",
    "--locked",
    ...what,
    ...crateFeatures,
    ...settings,
    "--",
    ...(quick ? [] : compactCopies()),
  ]);
  const metadata = JSON.parse(capture("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  return join(metadata.target_directory, wasmTarget, profile, "toolmock.wasm");
}

/** @param {string} compiled */
function bind(compiled) {
  rmSync(fromRoot(out), { recursive: true, force: true });
  // --debug makes the glue check its arguments, so that a value of the wrong type throws instead of trapping.
  const flags = ["--debug", "--omit-default-module-path", "--remove-producers-section"];
  run(join(ensureWasmBindgen(), "wasm-bindgen"), [compiled, "--target", "web", "--out-dir", out, ...flags]);
  // The one entry that imports the file gets a module, not the instance that wasm-bindgen describes.
  rmSync(fromRoot(`${wasmFile}.d.ts`));
  writeFileSync(
    fromRoot(out, "toolmock_bg.d.wasm.ts"),
    "declare const compiled: WebAssembly.Module;\nexport default compiled;\n",
  );
}

function optimise() {
  const features = wasmFeatures.map((feature) => `--enable-${feature}`);
  // A second round still finds a little. Inlining every function that has one caller saves nothing, and compresses worse.
  const passes = [
    "-Oz",
    "-Oz",
    "--one-caller-inline-max-function-size=20",
    "--reorder-functions-by-name",
    "--strip-debug",
  ];
  run("wasm-opt", [wasmFile, ...passes, ...features, "--output", wasmFile]);
}

function inline() {
  const base64 = readFileSync(fromRoot(wasmFile), "base64");
  writeFileSync(fromRoot(out, "bytes.js"), `export const wasmBase64 = "${base64}";\n`);
  writeFileSync(fromRoot(out, "bytes.d.ts"), "export declare const wasmBase64: string;\n");
}

/** @param {{ quick: boolean }} options Quick is for development: bigger and slower, but built in seconds. */
export function buildWasm({ quick }) {
  const inputs = ["src", "Cargo.toml", "Cargo.lock", "scripts/build/wasm.mjs", "scripts/build/notices.mjs"];
  unlessFresh({ stamp: `${out}/.stamp`, inputs, settings: `quick=${quick}` }, () => {
    ensureWasmTarget();
    bind(compile(quick));
    if (!quick) optimise();
    inline();
    writeFileSync(fromRoot(out, "notices.txt"), crateNotices(crateFeatures));
  });
}
