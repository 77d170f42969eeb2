import { expect, test } from "vitest";
import { importsOf, layerFaults, ringFaults } from "../../scripts/lib/layers.mjs";

const importsIn = (files) => Object.entries(files).flatMap(([file, source]) => importsOf(file, source));

test.each([
  'import { b } from "./b.js";',
  'import type {\n  B,\n} from "./b.js";',
  'export * from "./b.js";',
  'import "./b.js";',
  'const { b } = await import(\n  "./b.js"\n);',
])("two files form a ring through %j", (source) => {
  const imports = importsIn({ "pkg/cli/a.ts": source, "pkg/cli/b.ts": 'import "./a.js";' });
  expect(ringFaults(imports)).toEqual([expect.stringContaining("pkg/cli/a.ts imports pkg/cli/b.ts")]);
});

test("folders at any depth form a ring although no files do", () => {
  const chain = {
    "www/editor/deep/a/one.ts": 'import "../b/inner/one.js";',
    "www/editor/deep/b/two.ts": 'import "../shared.js";',
  };
  expect(ringFaults(importsIn(chain))).toEqual([]);
  expect(ringFaults(importsIn({ ...chain, "www/editor/deep/shared.ts": 'import "./a/two.js";' }))).toEqual([
    expect.stringContaining("joins www/editor/deep/a, www/editor/deep/b, www/editor/deep/shared.ts:"),
  ]);
});

test("two ways to one file are no ring", () => {
  const files = { "pkg/cli/a.ts": 'import "./b.js"; import "./c.js";', "pkg/cli/b.ts": 'import "./c.js";' };
  expect(ringFaults(importsIn(files))).toEqual([]);
});

test.each([
  ["pkg/session/a.ts", "../base/b.js", []],
  ["pkg/base/a.ts", "../session/b.js", [expect.stringContaining("not in a lower layer")]],
  ["www/edit/a.ts", "../playground/b.js", [expect.stringContaining("not in a lower layer")]],
  ["pkg/cli/a.ts", "../unheard-of/b.js", [expect.stringContaining("pkg/unheard-of is in no layer")]],
])("the layers judge %s importing %s", (file, path, faults) => {
  expect(layerFaults(importsOf(file, `import "${path}";`))).toEqual(faults);
});
