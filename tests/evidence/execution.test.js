import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { checkExecution, createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { mcpTransport } from "toolmock/mcp";
import { describe, expect, onTestFinished, test } from "vitest";
import { service } from "../support/services.js";

const set = {
  name: "Shop",
  tools: {
    list: { request: "GET /orders", otherwise: { json: [] } },
    order: { request: "POST /orders", cases: [{ respond: [{ json: "first" }, { json: "second" }] }] },
    notify: { request: "POST /notes" },
  },
};
const allowed = { allowWrites: ["order"] };

/** A real service that gives these statuses in turn, and hangs for "hang". */
async function shop(statuses = [200], options = {}) {
  const seen = [];
  const { url } = await service((request, index) => {
    seen.push(`${request.method} ${request.url}`);
    const status = statuses[index] ?? statuses.at(-1);
    return status !== "hang" && { status, body: { id: 1, key: "secret-key" } };
  });
  const mocks = createMocks(set, options);
  const send = (method, path) => (signal) => mockFetch(mocks)(`${url}${path}`, { method, signal });
  return { mocks, seen, send, order: send("POST", "/orders"), notify: send("POST", "/notes") };
}

async function one(mocks, check, options = allowed) {
  const { pass, results, text } = await checkExecution(mocks, [{ tool: "order", ...check }], options);
  const failures = Object.entries(results[0].findings).filter(([, { status }]) => status === "fail");
  expect(pass).toBe(failures.length === 0);
  return {
    ...results[0],
    text,
    failures: Object.fromEntries(failures.map(([name, { message }]) => [name, message])),
  };
}

describe("what may run", () => {
  test("the checked call is real, and the mocks go on afterwards as if it had not been", async () => {
    const { mocks, seen, order } = await shop([201]);
    const check = {
      run: order,
      budgetMs: 20_000,
      shape: { required: ["id"] },
      effect: ({ ok }) => ok && seen.length === 1,
    };
    const { findings, status } = await one(mocks, check);
    expect(Object.keys(findings).filter((name) => findings[name].status !== "pass")).toEqual(["denial"]);
    expect(status).toBe(201);
    expect(await (await order()).json()).toBe("first");
    expect(seen).toEqual(["POST /orders"]);
    expect(mocks.report().tools.order.level).toBe("effect-confirmed");
  });

  test("a tool that may write, or is unknown, needs naming; one that reads does not", async () => {
    const { mocks, seen, order, send } = await shop();
    const checks = [
      { tool: "order", run: order },
      { tool: "order", run: order, denied: true },
      { tool: "stranger", run: order },
      { tool: "list", run: order, alsoCalls: ["order"] },
      { tool: "list", run: send("GET", "/orders") },
    ];
    const { results, text } = await checkExecution(mocks, checks, { allowWrites: ["notify"] });
    expect(results.map(({ pass }) => pass)).toEqual([false, false, false, false, true]);
    expect(text).toContain("not run: stranger may write");
    expect(seen).toEqual(["GET /orders"]);
  });

  test("another write is held back and reported, even under a live policy", async () => {
    const { mocks, seen, order, notify, send } = await shop([200], { policy: "live" });
    const run = () =>
      Promise.allSettled([order(), notify(), send("DELETE", "/all")(), send("GET", "/orders")()]);
    const { failures } = await one(mocks, { run });
    expect(Object.keys(failures)).toEqual(["extraWrites"]);
    expect(failures.extraWrites).toMatch(/1 unexpected call of notify \(blocked\)/);
    expect(failures.extraWrites).toMatch(/DELETE .*\/all \(blocked\)/);
    expect(seen).toEqual(["POST /orders"]);
  });

  test("alsoCalls lets another write out, as often as it is listed", async () => {
    const { mocks, order, notify } = await shop();
    const both = { allowWrites: ["order", "notify"] };
    const run = () => order().then(() => notify());
    expect((await one(mocks, { run, alsoCalls: ["notify"] }, both)).failures).toEqual({});
    const twice = { run: () => run().then(() => notify()), alsoCalls: ["notify"] };
    expect((await one(mocks, twice, both)).failures).toEqual({
      extraWrites: "1 unexpected call of notify (real)",
    });
  });

  test("a run that makes no real call through the mocks fails", async () => {
    const { mocks } = await shop();
    const ran = async (run) => (await one(mocks, { run, effect: () => true })).failures.ran;
    expect(await ran(() => mocks.fork().fn("order")())).toContain("no call reached these mocks");
    expect(await ran(() => mocks.call("order"))).toContain("no real tool reported back");
    expect(await ran(() => mocks.fn("order")())).toContain("no real function");
    expect(await ran(() => mocks.call("list"))).toContain("called list, but not order");
    expect(mocks.report().tools.order.level).toBe("unanswered");
  });

  test("a fault in any check stops all of them before the first call", async () => {
    const { mocks, seen, order } = await shop();
    const good = { tool: "order", run: order };
    for (const bad of [
      { tool: "order" },
      { ...good, budget: 5 },
      { ...good, denied: [] },
      { ...good, shape: { safeParse() {} } },
    ]) {
      await expect(checkExecution(mocks, [good, bad], allowed)).rejects.toThrow(/check 1/);
    }
    await expect(checkExecution(mocks, [good], { allowWrites: true })).rejects.toThrow("list of tool names");
    await expect(checkExecution(mocks, [])).rejects.toThrow("at least one");
    expect(seen).toEqual([]);
  });

  test("two at once on the same mocks are refused", async () => {
    const { mocks, order } = await shop();
    const first = one(mocks, { run: order });
    await expect(one(mocks, { run: order })).rejects.toThrow("another checkExecution");
    expect((await first).pass).toBe(true);
  });
});

describe("findings", () => {
  test.each([
    [401, "401 Unauthorized"],
    [403, "403 Forbidden"],
  ])("%i is named, and its body is not shown", async (status, name) => {
    const { mocks, order } = await shop([status]);
    const { failures, text } = await one(mocks, { run: order, effect: () => true });
    expect(failures).toEqual({ success: expect.any(String), authentication: expect.stringContaining(name) });
    expect(text).not.toContain("secret-key");
  });

  test("a 500 fails, and says nothing of the credential", async () => {
    const { mocks, order } = await shop([500]);
    const { failures, findings } = await one(mocks, { run: order });
    expect(failures).toEqual({ success: expect.stringContaining("status 500") });
    expect(findings.authentication.status).toBe("skipped");
  });

  test.each([
    [Object.assign(new Error("no"), { status: 401 }), 401],
    [Object.assign(new Error("no"), { response: { status: 403 } }), 403],
    [new Error("Request failed with status code 401"), 401],
    [new Error("Forbidden"), 403],
    [new Error("room 403 is taken"), undefined],
  ])("a function's error %s has the status %s", async (error, status) => {
    const mocks = createMocks([]);
    const result = await one(mocks, { run: mocks.fn("order", () => Promise.reject(error)).bind(null, {}) });
    expect([result.pass, result.status]).toEqual([false, status]);
  });

  test("a function that hands on a refusal's Response has not succeeded", async () => {
    const mocks = createMocks([]);
    const order = mocks.fn("order", async () => new Response("", { status: 401 }));
    expect((await one(mocks, { run: () => order({}) })).failures.authentication).toContain("401");
  });

  test("an MCP tool's refusal is read from its words", async () => {
    const mocks = createMocks({ name: "Shop", tools: { order: { otherwise: {} } } });
    const live = async () => ({
      isError: true,
      content: [{ type: "text", text: "POST /x: 401 Bad credentials" }],
    });
    const client = new Client({ name: "test", version: "1" });
    await client.connect(mcpTransport(mocks, { live, onWarning() {} }));
    onTestFinished(() => client.close());
    const { failures } = await one(mocks, { run: () => client.callTool({ name: "order", arguments: {} }) });
    expect(failures.authentication).toContain("401 Unauthorized");
  });

  test("the answer is held to the definition's output schema, or to the check's", async () => {
    const outputSchema = { type: "object", properties: { id: { type: "string" } } };
    const mocks = createMocks([], { tools: [{ name: "order", inputSchema: {}, outputSchema }] });
    const run = () => mocks.fn("order", () => ({ id: 1 }))({});
    expect((await one(mocks, { run })).failures).toEqual({ shape: expect.stringContaining("/id") });
    expect((await one(mocks, { run, shape: { type: "object" } })).failures).toEqual({});
  });

  test("a slow call is over its budget, and one that hangs is given up on", async () => {
    const { mocks, order } = await shop([200, "hang"]);
    const slow = () => new Promise((resolve) => setTimeout(resolve, 20)).then(() => order());
    expect((await one(mocks, { run: slow, budgetMs: 5 })).failures).toEqual({
      latency: expect.stringContaining("over the budget"),
    });
    const { failures } = await one(mocks, { run: order }, { ...allowed, timeoutMs: 300 });
    expect(failures).toEqual({ success: expect.stringContaining("no answer in 300 ms") });
  });

  test("a success without its effect fails", async () => {
    const { mocks, order } = await shop();
    expect((await one(mocks, { run: order, effect: () => false })).failures).toEqual({
      effect: expect.stringContaining("no effect"),
    });
    expect((await one(mocks, { run: order, effect: () => {} })).failures.effect).toContain("true or false");
    expect(mocks.report().tools.order.level).toBe("executed");
  });

  test("a retry fails unless it is expected", async () => {
    const { mocks, order } = await shop([503, 200, 503, 200]);
    const run = () => order().then((response) => (response.ok ? response : order()));
    expect((await one(mocks, { run })).failures).toEqual({
      retries: "2 calls (503, 200), with at most 1 expected; each may have written",
    });
    expect((await one(mocks, { run, maxCalls: 2 })).failures).toEqual({});
  });

  test.each([
    [403, true, undefined],
    [404, [403, 404], undefined],
    [401, 401, undefined],
    [401, true, "shows nothing of its permissions"],
    [200, true, "can do more than it should"],
    [500, true, "failed otherwise"],
  ])("%i for a call with denied: %j", async (status, denied, message) => {
    const { mocks, order } = await shop([status]);
    const { failures, findings } = await one(mocks, { run: order, denied });
    expect(Object.keys(failures)).toEqual(message ? ["denial"] : []);
    expect(findings.denial.message).toContain(message ?? "refused with");
  });

  test("a denied call must have had no effect, and its probe confirms nothing", async () => {
    const { mocks, order } = await shop([200, 403]);
    await one(mocks, { run: order });
    expect((await one(mocks, { run: order, denied: true, effect: () => false })).failures).toEqual({});
    expect((await one(mocks, { run: order, denied: true, effect: () => true })).failures.effect).toContain(
      "should have none",
    );
    expect(mocks.report().tools.order.probes).toEqual({ confirmed: 0, refuted: 0, ignored: 0 });
  });
});

describe("a check claims no more than happened", () => {
  test("a real function whose request was mocked has not run for real", async () => {
    const { mocks, seen, send } = await shop();
    const look = mocks.fn("look", () => send("GET", "/orders")());
    const check = { tool: "look", run: () => look({}) };
    const { failures } = await one(mocks, check, { allowWrites: ["look"] });
    expect(failures.ran).toContain("a mock answered list while look ran");
    expect([seen, mocks.report().tools.look.level]).toEqual([[], "unanswered"]);
    expect((await one(mocks, { ...check, alsoCalls: ["list"] }, { allowWrites: ["look"] })).pass).toBe(true);
  });

  test("a call that is seen as a function and as a request is no retry, and fails as both", async () => {
    const { mocks, order } = await shop([401]);
    const swallowing = mocks.fn("order", () => order().then(() => "done"));
    const { failures } = await one(mocks, { run: () => swallowing({}) });
    expect(Object.keys(failures)).toEqual(["success", "authentication"]);
    expect(() => mocks.verify({ requireExecuted: ["order"] })).toThrow("never succeeded");
  });

  test("a refusal that a function returns counts as failed in the report", async () => {
    const mocks = createMocks([]);
    await one(mocks, {
      run: () => mocks.fn("order", () => new Response("", { status: 403 }))({}),
      denied: true,
    });
    expect(mocks.report().tools.order.outcomes).toMatchObject({ executed: 0, failed: 1 });
  });

  test("a denial does not pass after a success, or on the word forbidden alone", async () => {
    const { mocks, order } = await shop([200, 403]);
    const twice = { run: () => order().then(() => order()), maxCalls: 2, denied: true };
    expect((await one(mocks, twice)).failures.denial).toContain("can do more");
    const invalid = mocks.fn("order", () => Promise.reject(new Error("Bad name: forbidden character")));
    expect((await one(mocks, { run: () => invalid({}), denied: true })).failures.denial).toContain(
      "otherwise",
    );
  });

  test("a redirect says nothing of the credential", async () => {
    const { mocks, order } = await shop([302]);
    expect((await one(mocks, { run: order })).findings.authentication.status).toBe("skipped");
  });
});

test("a run that timed out cannot write while it goes on", async () => {
  const { mocks, seen, notify } = await shop([200], { policy: "live" });
  let resume, late;
  const run = () => (late = new Promise((resolve) => (resume = resolve)).then(() => notify()));
  await one(mocks, { run }, { ...allowed, timeoutMs: 1 });
  resume();
  await expect(late).rejects.toThrow("given up on");
  expect(seen).toEqual([]);
  await notify();
  expect(seen).toEqual(["POST /notes"]);
});

test("a tool that reads is not run unasked on a route that it shares with one that writes", async () => {
  const on = { inputSchema: {}, request: "POST /graphql" };
  const mocks = createMocks([], {
    tools: [
      { name: "find", readOnly: true, ...on },
      { name: "drop", ...on },
    ],
  });
  const { failures } = await one(mocks, { tool: "find", run() {} });
  expect(failures.ran).toContain("shares its route with drop");
});

test("no message repeats a credential", async () => {
  const mocks = createMocks(set);
  const key = `k3y-${"z".repeat(300)}`;
  const live = async () => new Response(`No such account for ${key}`, { status: 400 });
  const init = { method: "POST", headers: { authorization: `Key ${key}` } };
  const throwing = mocks.fn("order", ({ api_key }) => Promise.reject(new Error(`${api_key} is unknown`)));
  const report = await checkExecution(
    mocks,
    [
      { tool: "order", run: () => mockFetch(mocks, { live })("http://127.0.0.1/orders", init) },
      { tool: "order", run: () => throwing({ api_key: key }) },
      { tool: "order", run: () => Promise.reject(new Error(`GET /a?access_token=${key} failed`)) },
    ],
    allowed,
  );
  expect(JSON.stringify(report)).not.toContain("k3y");
  expect(report.text).toContain("status 400: No such account for REDACTED");
});
