// Fails if an import in pkg/ or www/ breaks the layers or closes a ring. Part of `npm run lint:js`.

import { readdirSync, readFileSync } from "node:fs";
import { importsOf, layerFaults, ringFaults } from "./lib/layers.mjs";
import { fail, fromRoot } from "./lib/shell.mjs";

const imports = ["pkg", "www"]
  .flatMap((top) => readdirSync(fromRoot(top), { recursive: true }).map((name) => `${top}/${name}`))
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) => importsOf(file, readFileSync(fromRoot(file), "utf8")));

const faults = new Set([...layerFaults(imports), ...ringFaults(imports)]);
if (faults.size > 0) fail([...faults].join("\n"));
