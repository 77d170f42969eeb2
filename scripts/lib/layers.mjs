// Finds the imports that break the structure in docs/architecture.md. Imports of types count like any other.

import { posix } from "node:path";

/** @typedef {{ from: string, to: string }} Import */

/** The folders of `pkg/` and `www/` from the top row down. A folder imports only from the rows below its own. */
const LAYERS = new Map([
  [
    "pkg",
    [
      ["entries"],
      ["cli"],
      ["adapters"],
      ["node"],
      ["api"],
      ["features"],
      ["session"],
      ["schema", "redact"],
      ["http"],
      ["engine"],
      ["base"],
    ],
  ],
  ["www", [["edit", "playground", "index.ts"], ["page"], ["library"], ["editor"], ["ui"], ["base"]]],
]);

/**
 * A file's relative imports, static and dynamic, as paths from the project's root.
 * @param {string} file
 * @param {string} source
 * @returns {Import[]}
 */
export function importsOf(file, source) {
  return Array.from(source.matchAll(/\b(?:from |import |import\(\s*)"(\.[^"]*)\.js"/g), ([, path]) => ({
    from: file,
    to: posix.join(posix.dirname(file), `${path}.ts`),
  }));
}

/**
 * The two files or folders, side by side in one folder, that an import leads between.
 * @param {Import} edge
 * @returns {Import}
 */
function betweenSiblings({ from, to }) {
  const fromParts = from.split("/");
  const toParts = to.split("/");
  const length = fromParts.findIndex((part, index) => part !== toParts[index]) + 1;
  return { from: fromParts.slice(0, length).join("/"), to: toParts.slice(0, length).join("/") };
}

/**
 * A message for each import that leads up or across the layers.
 * @param {Import[]} imports
 */
export function layerFaults(imports) {
  return imports.flatMap((edge) => {
    const { from, to } = betweenSiblings(edge);
    const rows = LAYERS.get(posix.dirname(from));
    if (!rows) return [];
    /** @param {string} folder */
    const rowOf = (folder) => rows.findIndex((row) => row.includes(posix.basename(folder)));
    const unlisted = [from, to].find((folder) => rowOf(folder) < 0);
    if (unlisted)
      return [`${unlisted} is in no layer. Add it to scripts/lib/layers.mjs and docs/architecture.md.`];
    return rowOf(from) < rowOf(to) ? [] : [`${edge.from} imports ${edge.to}, which is not in a lower layer.`];
  });
}

/**
 * A message for each ring among the files and folders of one folder, with one import for each of its steps.
 * @param {Import[]} imports
 */
export function ringFaults(imports) {
  /** @type {Map<string, Map<string, Import>>} For each file or folder, an example import of each sibling that it uses. */
  const uses = new Map();
  for (const edge of imports) {
    const { from, to } = betweenSiblings(edge);
    uses.set(from, (uses.get(from) ?? new Map()).set(to, edge));
  }

  /** @type {string[]} */
  const faults = [];
  const visited = new Set();
  /**
   * @param {string} node
   * @param {{ node: string, edge: Import }[]} trail The steps that led to `node`.
   */
  function visit(node, trail) {
    const ring = trail.findIndex((step) => step.node === node);
    if (ring >= 0) {
      const steps = trail.slice(ring);
      const lines = steps.map(({ edge }) => `\n  ${edge.from} imports ${edge.to}`);
      faults.push(`A ring joins ${steps.map((step) => step.node).join(", ")}:${lines.join("")}`);
    }
    if (visited.has(node)) return;
    visited.add(node);
    for (const [sibling, edge] of uses.get(node) ?? []) visit(sibling, [...trail, { node, edge }]);
  }
  for (const node of uses.keys()) visit(node, []);
  return faults;
}
