import assert from "node:assert/strict";
import { fromRoot } from "../scripts/lib/shell.mjs";
import { launchChromium, serveFolder } from "../tests/support/browser.js";
import { argsOf, casesOf, indexes } from "./support/workload.js";

const PAGE = `<!doctype html><meta charset="utf-8"><style>body { margin: 0 } toolmock-editor { height: 100vh }</style>
<script type="module" src="/esm/editor.js"></script><toolmock-editor></toolmock-editor>`;
const KEYS = 40;

const properties = { city: { type: "string" }, days: { type: "integer" }, note: { type: "string" } };
const names = indexes(20).map((index) => `tool_${index}`);
const tools = names.map((name) => ({ name, inputSchema: { type: "object", properties } }));
const set = { name: "bench", tools: Object.fromEntries(names.map((name) => [name, { cases: casesOf(50) }])) };

const rows = indexes(10_000).map((index) => ({
  id: `o${index}`,
  customer: `Customer ${index % 977}`,
  zip: String(index).padStart(5, "0"),
  total: index / 4,
  paid: index % 3 === 0,
  status: "open",
}));
const shop = {
  name: "shop",
  records: { orders: { rows } },
  tools: {
    get_order: { cases: [{ find: { from: "orders", key: "{{id}}" }, respond: { json: "{{$record}}" } }] },
  },
};

/**
 * Runs in the page. Notes the time from each key press, as the browser stamped it, until the next frame is painted.
 * @param {object} inputs
 */
function watch(inputs) {
  /** @type {number[]} */
  const times = [];
  Object.assign(globalThis, { times });
  Object.assign(/** @type {Element} */ (document.querySelector("toolmock-editor")), inputs);
  let pressedAt = 0;
  addEventListener("keydown", ({ timeStamp }) => (pressedAt = timeStamp), true);
  // A timer that is set while a frame is being made runs once that frame is painted.
  const afterPaint = () =>
    requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - pressedAt)));
  addEventListener("input", afterPaint, true);
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} title
 * @param {string} name Of the field.
 * @param {string} [caret] The keys that put the caret in place.
 */
async function typeInto(page, title, name, caret = "End") {
  const field = page.getByLabel(name, { exact: true }).first();
  for (const key of caret.split(" ")) await field.press(key);
  await page.evaluate("times.length = 0");
  for (let count = 1; count <= KEYS; count++) {
    await page.keyboard.press("1");
    await page.waitForFunction((wanted) => Reflect.get(globalThis, "times").length >= wanted, count);
  }
  const times = /** @type {number[]} */ (await page.evaluate("times")).sort((a, b) => a - b);
  const at = (/** @type {number} */ share) =>
    `${times[Math.ceil(KEYS * share) - 1]?.toFixed(0)} ms`.padStart(10);
  console.log(`  ${title.padEnd(34)}${at(0.5)}${at(0.95)}`);
}

export default async function editorKeystrokes() {
  const [browser, site] = await Promise.all([
    launchChromium(),
    serveFolder(fromRoot("dist"), { "/index.html": PAGE }),
  ]);
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
    await page.goto(site.url);
    const call = { tool: "tool_0", args: JSON.stringify(argsOf(25)) };
    await page.evaluate(watch, { value: JSON.stringify(set, null, 2), tools, call });
    await page.locator(".case-title").first().click();
    console.log(`\nKey press to paint in the editor: 20 tools of 50 cases, with a call in Try it`);
    console.log(`  ${"".padEnd(34)}${"median".padStart(10)}${"95th".padStart(10)}`);
    await typeInto(page, "a case's label", "Label");
    await typeInto(page, "a condition's value", "Value");
    await typeInto(page, "a field of the response form", "index", "Home");
    await page.getByRole("group", { name: "Body", exact: true }).getByText("JSON").click();
    await typeInto(page, "the response as JSON", "Response body", "Control+Home ArrowDown End");
    await typeInto(page, "the call in Try it", "Arguments", "Control+End ArrowLeft");
    await page.getByRole("group", { name: "View of the set" }).getByText("JSON").click();
    await typeInto(
      page,
      "the whole set as JSON",
      "The set as JSON",
      "Control+Home ArrowDown End ArrowLeft ArrowLeft",
    );

    const typed = "1".repeat(KEYS);
    const { name, tools: edited } = JSON.parse(
      await page.evaluate("document.querySelector('toolmock-editor').value"),
    );
    assert.deepEqual([name, edited.tool_0.cases[0].label], [`bench${typed}`, typed]);

    await page.reload();
    await page.evaluate(watch, {
      value: JSON.stringify(shop, null, 2),
      call: { tool: "get_order", args: '{"id":"o7"}' },
    });
    console.log(`\nThe same, in a set with a table of 10,000 rows and 6 columns`);
    await typeInto(page, "a case's label", "Label");
    await page.getByTitle("orders", { exact: true }).click();
    await typeInto(page, "a cell of the grid", "customer, row 3");
    await typeInto(page, "the search for rows", "Search the rows");
    const { records } = JSON.parse(await page.evaluate("document.querySelector('toolmock-editor').value"));
    assert.equal(records.orders.rows[2].customer, `Customer 2${typed}`);
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}
