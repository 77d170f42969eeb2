// package.json, and the fields of it that follow from the entries table.

import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { entries } from "../entries.mjs";
import { fromRoot } from "./shell.mjs";

export const manifest = JSON.parse(readFileSync(fromRoot("package.json"), "utf8"));

// "toolmock" is among them so that a subpath which imports it gets the loader for the user's runtime.
const installedPackages = [
  "toolmock",
  ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
];

/**
 * Whether an import is left for the user's runtime to resolve. Every other one is bundled.
 * @param {string} id
 */
export function isExternal(id) {
  return isBuiltin(id) || installedPackages.some((name) => id === name || id.startsWith(`${name}/`));
}

/**
 * Bundlers set `module` even for a require(), and must not get the CommonJS build, which imports
 * node:util. No `browser` condition is used, because Jest's jsdom environment sets it and needs that build.
 * @param {string} name
 */
function conditions(name) {
  const esm = `./dist/esm/${name}`;
  const cjs = `./dist/cjs/${name}`;
  if (entries[name]?.esmOnly) return { types: `${esm}.d.ts`, default: `${esm}.js` };
  const types = { require: `${cjs}.d.ts`, default: `${esm}.d.ts` };
  /** @param {string} file */
  const byFormat = (file) => ({ module: file, require: `${cjs}.js`, default: file });
  if (entries[name]?.nodeSource) return { types, node: byFormat(`${esm}-node.js`), ...byFormat(`${esm}.js`) };
  if (name !== "index") return { types, ...byFormat(`${esm}.js`) };
  return {
    types,
    workerd: "./dist/esm/workerd.js",
    // Node sets `node-addons` and bundlers do not, so it marks a package that still lies on disk as it was installed.
    node: {
      module: `${esm}.js`,
      require: `${cjs}.js`,
      // Every Node that sets `module-sync` also has the `process.getBuiltinModule` that this entry needs.
      "node-addons": { "module-sync": "./dist/esm/from-disk.js", default: `${esm}.js` },
      default: `${esm}.js`,
    },
    ...byFormat("./dist/esm/browser.js"),
  };
}

export function derivedFields() {
  const subpaths = Object.keys(entries).filter((name) => name !== "index");
  /** @param {string} name */
  const legacyTypes = (name) => [`./dist/${entries[name]?.esmOnly ? "esm" : "cjs"}/${name}.d.ts`];
  return {
    exports: {
      ".": conditions("index"),
      ...Object.fromEntries(subpaths.map((name) => [`./${name}`, conditions(name)])),
      "./toolmock.wasm": "./dist/toolmock.wasm",
      "./schema.json": "./schema/set.schema.json",
      "./scenario.schema.json": "./schema/scenario.schema.json",
      "./package.json": "./package.json",
    },
    // For TypeScript's older `node10` resolution, which ignores `exports`.
    typesVersions: { "*": Object.fromEntries(subpaths.map((name) => [name, legacyTypes(name)])) },
  };
}
