import { readFileSync } from "node:fs";
import { build } from "rolldown";
import { serveMocks } from "toolmock/node";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromRoot, root } from "../../scripts/lib/shell.mjs";
import { launchChromium, serveFolder } from "../support/browser.js";
import { closedLater, realServer } from "../support/services.js";
import { routes } from "./support.js";

const set = {
  name: "s",
  tools: {
    a: {
      request: "POST /a",
      cases: [{ respond: [{ status: 201, json: { n: "{{n}}" }, template: true }, { fault: "reset" }] }],
    },
  },
};

let browser, site, page;
beforeAll(async () => {
  const { output } = await build({
    input: fromRoot("tests/transports/fixtures/browser.js"),
    platform: "browser",
    write: false,
    output: { codeSplitting: false },
  });
  site = await serveFolder(root, {
    "/index.html": '<!doctype html><script type="module" src="/page.js"></script>',
    "/page.js": output[0].code,
    "/mockServiceWorker.js": readFileSync(fromRoot("node_modules/msw/lib/mockServiceWorker.js")),
  });
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(site.url, { timeout: 0 });
}, 120_000);
afterAll(() => Promise.all([browser?.close(), site?.close()]));

const created = [201, "Created", '{"n":1}'];

test("mockFetch answers a page", async () => {
  expect(await page.evaluate((given) => window.viaMockFetch(given), set)).toEqual([
    created,
    "TypeError",
    "ToolmockError",
  ]);
});

test("a page on this machine can call the server", async () => {
  const mocks = routes({ "POST /a": { status: 201, json: { n: 1 } } });
  const { url } = closedLater(await serveMocks(mocks));
  expect(await page.evaluate((to) => window.post(fetch, to), `${url}/a`)).toEqual(created);
  expect(mocks.calls).toMatchObject([{ args: { n: 1 } }]);
});

test("through MSW's worker, a fault or a blocked request is a network error and no 500", async () => {
  expect(await page.evaluate((given) => window.viaMsw(given), set)).toEqual([
    created,
    "TypeError",
    "TypeError",
  ]);
});

test.each(["fetch", "msw"])(
  "%s: a no-cors request goes out once, and its redirect is not followed",
  async (way) => {
    const target = await realServer();
    const listed = await realServer(({ url }, response) => {
      if (url === "/moved") return response.writeHead(307, { location: target.url }).end();
      response.setHeader("content-type", "image/svg+xml");
      response.end('<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>');
    });
    const own = await (await browser.newContext()).newPage();
    await own.goto(site.url);
    const image = way === "msw" ? [7] : [];
    const ends = await own.evaluate((given) => window.opaquely(...given), [way, listed.url]);
    expect(ends).toEqual(["sent", "sent", "sent", ...image]);
    expect(listed.seen.map(({ method, url }) => `${method} ${url}`)).toEqual([
      "POST /ping",
      "POST /moved",
      "GET /moved",
      ...image.map(() => "GET /logo.svg"),
    ]);
    expect(target.seen).toEqual([]);
  },
);
