// Runs the benchmarks named on the command line, or all of them. Each runs in its own process, so that it does not
// inherit compiled code or garbage from another.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

const folder = new URL(".", import.meta.url);
const known = readdirSync(folder)
  .filter((file) => file.endsWith(".js") && file !== "index.js")
  .map((file) => file.slice(0, -3));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark named ${unknown}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const name of asked.length > 0 ? asked : known) {
  const script = `await (await import(${JSON.stringify(new URL(`${name}.js`, folder).href)})).default();`;
  const { status } = spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "--eval", script], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
