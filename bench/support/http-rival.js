// Prints, as JSON, the nanoseconds that each kind of request takes through the mock named on the command line.

import http from "node:http";
import { createRequire } from "node:module";
import { argv } from "node:process";
import { json } from "node:stream/consumers";
import { listen } from "../../tests/support/loopback.js";

// A request that a mock let out would reach this stand-in, and get the wrong answer.
const standIn = await listen((_request, response) => response.end("{}"));
const ORIGIN = standIn.url;
const ORDER = { id: "7", state: "sent", items: [{ sku: "lamp", count: 2 }] };
const BATCH = 100;
const BATCHES = 15;

/** Loads a package from tests/newest, which has MSW 3 and nock 15. */
const newest = createRequire(new URL("../../tests/newest/", import.meta.url));

async function shopMocks() {
  const { createMocks } = await import("toolmock");
  const tools = {
    get_order: { request: `GET ${ORIGIN}/orders/{id}`, otherwise: { json: ORDER } },
    place_order: {
      request: `POST ${ORIGIN}/orders`,
      cases: [{ when: { sku: "lamp" }, respond: { json: ORDER } }],
    },
  };
  return createMocks({ name: "Shop", tools });
}

/** @type {Record<string, () => Promise<unknown>>} */
const rivals = {
  mockNetwork: async () => (await import("toolmock/network")).mockNetwork(await shopMocks()),
  async "MSW 3"() {
    /** @type {typeof import("msw")} */
    const { http, HttpResponse } = newest("msw");
    const handlers = [
      http.get(`${ORIGIN}/orders/:id`, () => HttpResponse.json(ORDER)),
      http.post(`${ORIGIN}/orders`, async ({ request }) =>
        Object(await request.json()).sku === "lamp" ? HttpResponse.json(ORDER) : HttpResponse.error(),
      ),
    ];
    newest("msw/node")
      .setupServer(...handlers)
      .listen();
  },
  async "nock 15"() {
    /** @type {typeof import("nock")} */
    const nock = newest("nock").default ?? newest("nock");
    nock.disableNetConnect();
    const shop = nock(ORIGIN).persist();
    shop.get(/^\/orders\/[^/]+$/).reply(200, ORDER);
    shop.post("/orders", ({ sku }) => sku === "lamp").reply(200, ORDER);
  },
};

const post = {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: '{"sku":"lamp","count":2}',
};

/** @param {Parameters<typeof fetch>} request */
const byFetch = async (...request) => (await fetch(...request)).json();

/**
 * @param {string} url
 * @param {Partial<typeof post>} [request]
 */
const byNodeHttp = (url, { body, ...options } = {}) =>
  new Promise((resolve, reject) => {
    http
      .request(url, options, (response) => resolve(json(response)))
      .on("error", reject)
      .end(body);
  });

/** @type {Record<string, () => Promise<unknown>>} */
const requests = {
  "A GET by fetch": () => byFetch(`${ORIGIN}/orders/7`),
  "A POST by fetch": () => byFetch(`${ORIGIN}/orders`, post),
  "A POST by fetch, with a signal": () =>
    byFetch(`${ORIGIN}/orders`, { ...post, signal: new AbortController().signal }),
  "A POST by fetch, as a Request": () => byFetch(new Request(`${ORIGIN}/orders`, post)),
  "A GET by node:http": () => byNodeHttp(`${ORIGIN}/orders/7`),
  "A POST by node:http": () => byNodeHttp(`${ORIGIN}/orders`, post),
};

await rivals[argv[2] ?? ""]?.();
/** @type {Record<string, number>} */
const times = {};
for (let batch = 0; batch < BATCHES; batch++) {
  for (const [title, request] of Object.entries(requests)) {
    const start = performance.now();
    for (let count = 0; count < BATCH; count++) {
      if (Object(await request()).state !== ORDER.state) throw new Error(`${title} got the wrong answer.`);
    }
    times[title] = Math.min(times[title] ?? Infinity, ((performance.now() - start) * 1e6) / BATCH);
  }
}
console.log(JSON.stringify(times));
await standIn.close();
