// Runs each target in fuzz/ for some seconds: `npm run fuzz -- [SECONDS] [TARGET...]`. Needs cargo-fuzz.

import { cpSync, mkdirSync, readdirSync } from "node:fs";
import { fromRoot, run } from "./lib/shell.mjs";

const [seconds = "60", ...named] = process.argv.slice(2);
const all = readdirSync(fromRoot("fuzz/targets")).map((file) => file.replace(".rs", ""));

mkdirSync(fromRoot("fuzz/corpus/set"), { recursive: true });
cpSync(fromRoot("fuzz/seeds"), fromRoot("fuzz/corpus"), { recursive: true });
cpSync(fromRoot("tests/compatibility/fixtures"), fromRoot("fuzz/corpus/set"), { recursive: true });

for (const target of named.length > 0 ? named : all) {
  const limits = [`-max_total_time=${seconds}`, "-timeout=10", "-rss_limit_mb=1024", "-dict=fuzz/json.dict"];
  // The crate has no unsafe code, and without a sanitizer the stable toolchain will do.
  run("cargo", ["fuzz", "run", "--sanitizer", "none", target, "--", ...limits]);
}
