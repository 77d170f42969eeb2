import { checkExecution, createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { expect, test } from "vitest";
import { service } from "../support/services.js";

const json = (body) => ({ headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
const PAGE = { headers: { "content-type": "text/html" }, body: '<h1>Welcome</h1><input type="password">' };
const to = (location) => ({ status: 302, headers: { location } });

/** Checks the tool "orders" against a service that gives these answers in turn, and is live as a whole. */
async function checked(answers, { method = "GET", body, ...options } = {}) {
  const real = await service((_request, index) => answers[index]);
  const set = { name: "Shop", tools: { orders: { request: `${method} ${real.url}/orders` } } };
  const mocks = createMocks(set, {
    policies: { [real.url]: "live" },
    tools: [{ name: "orders", readOnly: true }],
  });
  const run = async () => (await mockFetch(mocks)(`${real.url}/orders`, { method, body })).text();
  const { results } = await checkExecution(mocks, [{ tool: "orders", run }], options);
  return { ...results[0], level: mocks.report().tools.orders.level, sent: real.requests.length };
}

test.each([
  ["a sign-in page", [PAGE]],
  ["a sign-in page", [to("/start"), PAGE]],
  ["an error body", [json({ ok: false, error: "invalid_auth" })]],
  ["an error body", [json({ data: null, errors: [{ message: "Not allowed" }] })]],
])("%s with status 200 fails a check, and is no evidence: %#", async (what, answers) => {
  expect(await checked(answers)).toMatchObject({
    pass: false,
    level: "unanswered",
    findings: { success: { message: expect.stringContaining(what) } },
  });
});

test("a redirect that leads to an answer is one call", async () => {
  expect(await checked([to("/orders?page=1"), json({ orders: [] })])).toMatchObject({
    pass: true,
    status: 200,
  });
});

test("a GraphQL mutation under a read-only tool is sent only with allowWrites", async () => {
  const request = { method: "POST", body: JSON.stringify({ query: "# query\nmutation { cancel }" }) };
  const answers = [json({ data: { cancel: true } })];
  expect(await checked(answers, request)).toMatchObject({ pass: false, sent: 0 });
  expect(await checked(answers, { ...request, allowWrites: ["orders"] })).toMatchObject({
    pass: true,
    sent: 1,
  });
});

test.each([
  [{}, 400, { error: 1, success: 0 }],
  [{ status: 200 }, 200, { error: 0, success: 1 }],
])(
  "a response with isError and %j is sent as %i, and counted as HTTP shows it",
  async (stated, status, counts) => {
    const otherwise = { isError: true, text: "declined", ...stated };
    const mocks = createMocks({
      name: "Bank",
      tools: { pay: { request: "POST https://bank.example/pay", otherwise } },
    });
    expect((await mockFetch(mocks)("https://bank.example/pay", { method: "POST" })).status).toBe(status);
    expect(mocks.report().tools.pay.exercised).toMatchObject(counts);
  },
);
