import { readFileSync } from "node:fs";

/** A set file's bytes, for `createMocks`. */
export function readSet(path: string | URL): Uint8Array {
  return readFileSync(path);
}
