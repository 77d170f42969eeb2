// Prints, as JSON, the nanoseconds that each kind of request takes through the mock named on the command line.

import { argv } from "node:process";

const ORIGIN = "https://shop.example";
const ORDER = { id: "7", state: "sent", items: [{ sku: "lamp", count: 2 }] };
const BATCH = 100;
const BATCHES = 12;

/** @type {Record<string, () => Promise<typeof fetch>>} */
const rivals = {
  async mockFetch() {
    const [{ createMocks }, { mockFetch }] = [await import("toolmock"), await import("toolmock/fetch")];
    const ofLamp = {
      when: [{ arg: "sku", op: /** @type {const} */ ("is"), value: "lamp" }],
      respond: { json: ORDER },
    };
    const tools = {
      get_order: { request: `GET ${ORIGIN}/orders/{id}`, otherwise: { json: ORDER } },
      place_order: { request: `POST ${ORIGIN}/orders`, cases: [ofLamp] },
    };
    return mockFetch(createMocks({ name: "Shop", tools }));
  },
  async MSW() {
    const [{ http, HttpResponse }, { setupServer }] = [await import("msw"), await import("msw/node")];
    setupServer(
      http.get(`${ORIGIN}/orders/:id`, () => HttpResponse.json(ORDER)),
      http.post(`${ORIGIN}/orders`, async ({ request }) =>
        Object(await request.json()).sku === "lamp" ? HttpResponse.json(ORDER) : HttpResponse.error(),
      ),
    ).listen({ onUnhandledRequest: "error" });
    return fetch;
  },
  async nock() {
    const { default: nock } = await import("nock");
    nock.disableNetConnect();
    const shop = nock(ORIGIN).persist();
    shop.get(/^\/orders\/[^/]+$/).reply(200, ORDER);
    shop.post("/orders", ({ sku }) => sku === "lamp").reply(200, ORDER);
    return fetch;
  },
};

const post = {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: '{"sku":"lamp","count":2}',
};
/** @type {Record<string, (send: typeof fetch) => Promise<Response>>} */
const requests = {
  "A GET": (send) => send(`${ORIGIN}/orders/7`),
  "A POST of JSON": (send) => send(`${ORIGIN}/orders`, post),
  "A POST of JSON, with a signal": (send) =>
    send(`${ORIGIN}/orders`, { ...post, signal: new AbortController().signal }),
  "A POST of JSON, as a Request": (send) => send(new Request(`${ORIGIN}/orders`, post)),
};

const send = await /** @type {() => Promise<typeof fetch>} */ (rivals[argv[2] ?? ""])();
/** @type {Record<string, number>} */
const times = {};
for (let batch = 0; batch < BATCHES; batch++) {
  for (const [title, request] of Object.entries(requests)) {
    const start = performance.now();
    for (let count = 0; count < BATCH; count++) {
      const { state } = await (await request(send)).json();
      if (state !== ORDER.state) throw new Error(`${title} got the wrong answer.`);
    }
    times[title] = Math.min(times[title] ?? Infinity, ((performance.now() - start) * 1e6) / BATCH);
  }
}
console.log(JSON.stringify(times));
