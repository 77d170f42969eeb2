import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { codeBlocks, createConsumer } from "../support/consumer.js";

const PAGE = "docs/quick-start.md";

/** The page's files, by the name that each gives in its first line. */
const files = new Map(
  codeBlocks(PAGE, "js")
    .filter((code) => code.startsWith("// "))
    .map((code) => [code.slice(3, code.indexOf("\n")), code]),
);

const consumer = createConsumer();
const reachedShop = [];
const shop = createServer((request, response) => {
  reachedShop.push(request.url);
  response.end("{}");
});

beforeAll(async () => {
  const tarball = await consumer.installTarball();
  const named = /toolmock-[\d.]+tgz/.exec(codeBlocks(PAGE, "sh").join(""))[0];
  if (!tarball.endsWith(named)) throw new Error(`The page installs ${named}, but npm packs ${tarball}.`);
  // zod is already installed, as a dependency of the MCP packages.
  symlinkSync(fromRoot("node_modules/ai"), join(consumer.folder, "node_modules/ai"));
  await once(shop.listen(0, "127.0.0.1"), "listening");
}, 300_000);

afterAll(() => {
  shop.close();
  consumer.remove();
});

function runTests(change = (code) => code) {
  for (const [name, code] of files) consumer.write(name, change(code));
  const SHOP_URL = `http://127.0.0.1:${shop.address().port}`;
  return consumer.run(process.execPath, ["--test", "--test-reporter=spec"], { SHOP_URL });
}

test("the quick start's test passes as written, and never reaches the shop", async () => {
  expect((await runTests()).stdout).toMatch(/pass 1\n. fail 0/);
  expect(reachedShop).toEqual([]);
});

test("with too large a refund it fails as the page shows, and never reaches the shop", async () => {
  const failure = await runTests((code) => code.replace("cents: 1999 }]", "cents: 19990 }]")).catch(String);
  const unindented = (text) => text.replaceAll(/^ +/gm, "");
  expect(unindented(failure)).toContain(unindented(codeBlocks(PAGE, "text")[0]));
  expect(reachedShop).toEqual([]);
});
