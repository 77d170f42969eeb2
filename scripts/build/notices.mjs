// The licence notices of other people's code that is compiled or bundled into the package.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { wasmTarget } from "../lib/setup.mjs";
import { capture } from "../lib/shell.mjs";

/** @typedef {{ name: string, version: string, license: string, authors: string[], folder: string }} Work */

/** @param {Work} work */
function notice({ name, version, license, authors, folder }) {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  // Where a work offers a choice of MIT or Apache, toolmock uses it under MIT.
  const hasMit = files.some((file) => /mit/i.test(file));
  const texts = files
    .filter((file) => !(hasMit && /apache/i.test(file)))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  const credit = `Copyright ${authors.join(", ")}. The text of the licence: https://spdx.org/licenses/${license}`;
  return `${"=".repeat(80)}\n${name} ${version} (${license})\n\n${texts.join("\n\n") || credit}\n\n`;
}

export function crateNotices() {
  const tree = ["tree", "--target", wasmTarget, "--edges", "normal,no-proc-macro", "--prefix", "none"];
  const linked = capture("cargo", [...tree, "--package", "toolmock-wasm"]).split("\n");
  /** @type {{ packages: (Work & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(
    capture("cargo", ["metadata", "--format-version", "1", "--filter-platform", wasmTarget]),
  );
  return packages
    .filter(({ name, version, source }) => source && linked.includes(`${name} v${version}`))
    .map((crate) => notice({ ...crate, folder: dirname(crate.manifest_path) }))
    .join("");
}

/** @param {string[]} bundledFiles */
export function npmNotices(bundledFiles) {
  const folders = bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  return [...new Set(folders)]
    .toSorted()
    .map((folder) => {
      const { name, version, license, author } = JSON.parse(
        readFileSync(join(folder, "package.json"), "utf8"),
      );
      return notice({ name, version, license, authors: [author?.name ?? author], folder });
    })
    .join("");
}
