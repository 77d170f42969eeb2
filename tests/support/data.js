import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const folder = new URL("../../../shared/data/", import.meta.url);

/** The path of a public data file. These are kept beside the checkout, not in it. */
export const dataPath = (name) => fileURLToPath(new URL(name, folder));

/** Reads a public data file, or skips the test, given its context, and says why. */
export function readData({ skip }, name) {
  skip(!existsSync(dataPath(name)), `../shared/data/${name} is absent`);
  return readFileSync(dataPath(name), "utf8");
}
