import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomically } from "../../pkg/node/atomic-write.ts";
import { folderWith } from "../support/cli.js";

test("an existing file is kept unless it may be overwritten, and no draft is left", () => {
  const folder = folderWith({});
  const file = join(folder, "a");
  writeAtomically(file, "first");
  expect(() => writeAtomically(file, "second")).toThrow("already exists");
  expect([readFileSync(file, "utf8"), readdirSync(folder)]).toEqual(["first", ["a"]]);
});

test("overwriting keeps a link and the permissions", ({ skip }) => {
  skip(process.platform === "win32", "Windows has no POSIX permissions");
  const folder = folderWith({ a: "first" });
  const [file, link] = [join(folder, "a"), join(folder, "link")];
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  writeAtomically(link, "second", { overwrite: true });
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual(
    ["second", 0o600, true],
  );
});

test("a missing folder is named", () => {
  expect(() => writeAtomically(join(folderWith({}), "no/a"), "")).toThrow(/cannot write .*a: no such file/);
});
