// Compiles crates/wasm into pkg/engine/generated/wasm.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ensureWasmBindgen, ensureWasmTarget, wasmTarget } from "../lib/setup.mjs";
import { capture, fromRoot, run } from "../lib/shell.mjs";
import { unlessFresh } from "../lib/stamp.mjs";
import { crateNotices } from "./notices.mjs";

const out = "pkg/engine/generated/wasm";
const wasmFile = `${out}/toolmock_bg.wasm`;

// What rustc turns on for this target. wasm-opt must accept these and use nothing newer.
const wasmFeatures = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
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
    // Node compiles a wrapper at start-up for each signature that has a reference in it, so objects cross as numbers.
    // wasm-bindgen goes by the linker's list of features, which has the standard library's, so that list is dropped.
    "-Ctarget-feature=-reference-types",
    "-Clink-arg=--strip-all",
    "-Clink-arg=--keep-section=name",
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
  // --debug makes the glue check its arguments, so that a value of the wrong type throws instead of trapping.
  const flags = ["--debug", "--omit-default-module-path", "--remove-producers-section"];
  run(join(ensureWasmBindgen(), "wasm-bindgen"), [
    compiled,
    "--target",
    "web",
    "--out-dir",
    out,
    "--out-name",
    "toolmock",
    ...flags,
  ]);
  // The one entry that imports the file gets a module, not the instance that wasm-bindgen describes.
  rmSync(fromRoot(`${wasmFile}.d.ts`));
  writeFileSync(
    fromRoot(out, "toolmock_bg.d.wasm.ts"),
    "declare const compiled: WebAssembly.Module;\nexport default compiled;\n",
  );
}

function optimise() {
  const features = wasmFeatures.map((feature) => `--enable-${feature}`);
  run("wasm-opt", [wasmFile, "-O2", "--strip-debug", ...features, "--output", wasmFile]);
}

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
    bind(compile(quick));
    if (!quick) optimise();
    inline();
    writeFileSync(fromRoot(out, "notices.txt"), crateNotices());
  });
}
