// A client of serveMocks must stay inside it, whichever URL of an answer it follows.

import { setTimeout as wait } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { createMocks } from "toolmock";
import { serveMocks } from "toolmock/node";
import { expect, test } from "vitest";
import { closedLater, realServer } from "../support/services.js";

/** Serves `/orders`, whose first page is `first(origin)`, and gives that page. */
async function firstPage(first, { hostless = false } = {}) {
  const real = await realServer();
  const mocks = createMocks();
  const route = `GET ${hostless ? "" : real.url}/orders`;
  mocks.on(route).respond(first(real.url)).on(route, { page: 2 }).reply([2]);
  const { url } = closedLater(await serveMocks(mocks));
  return { real, mocks, url, response: await fetch(`${url}/orders`) };
}
const next = (origin) => `${origin}/orders?page=2`;

test.each([
  [
    "a Link",
    (origin) => ({ headers: { link: `<${next(origin)}>; rel="next"` } }),
    (got) => /<(.*)>/.exec(got.headers.get("link"))[1],
  ],
  [
    "the Location of a 201",
    (origin) => ({ status: 201, headers: { location: next(origin) } }),
    (got) => got.headers.get("location"),
  ],
  [
    "any other header",
    (origin) => ({ headers: { "x-next": next(origin) } }),
    (got) => got.headers.get("x-next"),
  ],
  ["JSON", (origin) => ({ json: { next: next(origin) } }), async (got) => (await got.json()).next],
  [
    "JSON with escaped slashes",
    (origin) => ({ text: `"${next(origin).replaceAll("/", "\\/")}"` }),
    (got) => got.json(),
  ],
  [
    "XML",
    (origin) => ({ text: `<next>${next(origin)}</next>` }),
    async (got) => />(.*)</.exec(await got.text())[1],
  ],
  [
    "an event",
    (origin) => ({ events: [{ data: next(origin) }] }),
    async (got) => /data: (.*)/.exec(await got.text())[1],
  ],
])("a URL in %s leads back to the server", async (_where, first, urlIn) => {
  for (const hostless of [false, true]) {
    const { real, mocks, response } = await firstPage(first, { hostless });
    expect(await (await fetch(await urlIn(response))).json()).toEqual([2]);
    expect(real.seen).toEqual([]);
    mocks.verify();
  }
});

test("a Link to a service that is not mocked is blocked", async () => {
  const other = await realServer();
  const { response } = await firstPage(() => ({ headers: { link: `<${other.url}/more>; rel="next"` } }));
  expect((await fetch(/<(.*)>/.exec(response.headers.get("link"))[1])).status).toBe(501);
  expect(other.seen).toEqual([]);
});

test("other services' URLs, and XML namespaces, stay as they are written", async () => {
  const text = (origin) =>
    `<a xmlns:s="${origin}/doc" href="https://docs.example/x">${origin}0/longer-port æ</a>`;
  const { real, response } = await firstPage((origin) => ({ text: text(origin) }));
  expect(await response.text()).toBe(text(real.url));
});

test("URLs that have no space between them each lead to the server", async () => {
  const text = (origin) => `[${origin}/a](${origin}/a) ${origin}/b,${origin}/c;${origin}/d|${origin}/e`;
  const { url, response } = await firstPage((origin) => ({ text: text(origin) }));
  expect(await response.text()).toBe(text(url));
});

test("a live answer is rewritten as it streams, wherever its chunks are cut", async () => {
  const real = await realServer(async (_request, response) => {
    response.writeHead(200, { "content-type": "application/json" });
    for (const byte of Buffer.from(`{"é":"${real.url}/users/7"}`))
      await wait(1, response.write(Buffer.of(byte)));
    response.end();
  });
  const tools = {
    list: { request: `GET ${real.url}/users` },
    user: { request: `GET ${real.url}/users/{id}` },
  };
  const { url } = closedLater(
    await serveMocks(createMocks({ name: "Users", tools }, { policies: { list: "live" } })),
  );
  expect(await (await fetch(`${url}/users`)).json()).toEqual({ é: `${url}/users/7` });
});

test("Octokit turns its pages inside the server", async () => {
  const { real, url } = await firstPage((origin) => ({
    json: [1],
    headers: { link: `<${next(origin)}>; rel="next"` },
  }));
  expect(await new Octokit({ baseUrl: url }).paginate("GET /orders")).toEqual([1, 2]);
  expect(real.seen).toEqual([]);
});
