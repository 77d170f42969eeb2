// Usage: node scripts/generate.mjs [exports] [types] [api] [--check]
// Rewrites the committed files that follow from others. With --check, fails if one is out of date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { derivedFields, manifest } from "./lib/manifest.mjs";
import { fail, fromRoot } from "./lib/shell.mjs";

/**
 * Each generator returns the text of its files by path. They run in this order, because a later generator reads the
 * files of an earlier one.
 * @type {Record<string, () => Promise<Record<string, string>>>}
 */
const generators = {
  exports: async () => ({
    "package.json": `${JSON.stringify({ ...manifest, ...derivedFields() }, null, 2)}\n`,
  }),
  types: async () => (await import("./generate/types.mjs")).generateTypes(),
  api: async () => (await import("./generate/api.mjs")).generateApiSnapshot(),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { check: { type: "boolean" } },
});
if (!positionals.every((name) => Object.hasOwn(generators, name))) {
  fail(`The generators are: ${Object.keys(generators).join(", ")}.`);
}

for (const [name, generate] of Object.entries(generators)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const [path, text] of Object.entries(await generate())) {
    const file = fromRoot(path);
    if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
    if (values.check)
      fail(`${path} is out of date. Run \`npm run generate -- ${name}\` and review the change.`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    console.log(`Wrote ${path}`);
  }
}
