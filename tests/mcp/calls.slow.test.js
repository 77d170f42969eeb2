import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { createMocks } from "toolmock";
import { createMcpServer, mcpTransport, serveMcp } from "toolmock/mcp";
import { afterEach, describe, expect, test, vi } from "vitest";
import { runScript } from "../support/cli.js";
import { closedLater, rawRequest, realServer } from "../support/services.js";
import { connect, SDKS, WAYS } from "./support.js";
import { failureOf } from "../transports/support.js";

const image = { type: "image", data: "AAAA", mimeType: "image/png" };
const responses = {
  ok: { json: { degrees: 21 }, delayMs: 5 },
  error: { json: { why: "no such city" }, isError: true },
  rpc: { rpcError: { code: -32050, message: "Quota used up" } },
  image: { content: [image], json: { degrees: 1 } },
  ...Object.fromEntries(
    ["timeout", "reset", "malformed", "throw"].map((fault) => [fault, { fault, json: { degrees: 21 } }]),
  ),
};
const cases = Object.entries(responses).map(([value, respond]) => ({
  when: [{ arg: "city", op: "is", value }],
  respond,
}));
const set = { name: "Weather", tools: { weather: { kind: "mcp", cases }, plain: { cases } } };
const inputSchema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const outputSchema = { type: "object", properties: { degrees: { type: "number" } }, required: ["degrees"] };
const tools = [
  {
    name: "weather",
    description: "The weather now",
    inputSchema,
    outputSchema,
    annotations: { readOnlyHint: true },
  },
  { name: "plain", inputSchema },
];
const text = (words) => [{ type: "text", text: words }];
const quiet = { onWarning() {} };

describe.each(Object.keys(SDKS).flatMap((sdk) => Object.keys(WAYS).map((way) => [sdk, way])))(
  "the %s client, %s",
  (sdk, way) => {
    const open = () => connect(SDKS[sdk], WAYS[way], set, tools);

    test("gets the definitions, and every scripted response", async () => {
      const { listed, call, journal, errors } = await open();
      const weather = (city, options) => call("weather", { city }, options);
      expect(listed).toEqual(tools);
      expect(await weather("ok")).toEqual({
        content: text('{"degrees":21}'),
        structuredContent: { degrees: 21 },
      });
      expect(await call("plain", { city: "ok" })).toEqual({ content: text('{"degrees":21}') });
      expect(await weather("error")).toEqual({ content: text('{"why":"no such city"}'), isError: true });
      expect(await weather("image")).toEqual({ content: [image], structuredContent: { degrees: 1 } });
      expect(await failureOf(weather("rpc"))).toMatchObject({
        code: -32050,
        message: expect.stringMatching(/^(MCP error -32050: )?Quota used up$/),
        data: undefined,
      });
      expect(await failureOf(weather("throw"))).toMatchObject({ code: -32603, data: undefined });
      expect(await call("plain", { city: "malformed" })).toEqual({ content: text('{"degre\uFFFD') });
      await expect(weather("malformed")).rejects.toThrow("did not return structured content");
      await expect(weather("timeout", { timeout: 100 })).rejects.toThrow("timed out");
      expect((await weather("ok")).structuredContent).toEqual({ degrees: 21 });
      expect(errors).toEqual([]);

      await expect(weather("reset")).rejects.toThrow(way === "http" ? "fetch failed" : "Connection closed");
      expect(journal().calls.map(({ via }) => via)).toEqual(Array(11).fill("mcp"));
      expect(() => journal().verify()).not.toThrow();
    });

    test("is refused what a real server would refuse, or no set answers, and verify() lists it", async () => {
      const { call, journal } = await open();
      const ours = (code, words) => ({
        code,
        message: expect.stringContaining(words),
        data: { toolmock: "blocked" },
      });
      expect(await failureOf(call("wether", {}))).toMatchObject(
        ours(-32602, 'The tools are: "weather", "plain"'),
      );
      expect(await failureOf(call("weather", '{"city":'))).toMatchObject(
        ours(-32602, "must be a JSON object"),
      );
      expect(await failureOf(call("weather", { city: "Oslo" }))).toMatchObject(
        ours(-32603, "The nearest is case 0"),
      );
      expect(await call("weather", { city: 7 })).toEqual({
        content: text(expect.stringContaining("/city")),
        isError: true,
      });
      expect(() => journal().verify()).toThrow(/4 problems.*wether.*JSON object.*Oslo.*\/city/s);
    });
  },
);

test.each(Object.keys(WAYS))("a v2 client that first tries the newest revision gets it, %s", async (way) => {
  const { client, call, journal } = await connect(SDKS.v2, WAYS[way], set, tools, undefined, {
    versionNegotiation: { mode: "auto" },
  });
  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect((await call("weather", { city: "ok" })).structuredContent).toEqual({ degrees: 21 });
  expect(() => journal().verify()).not.toThrow();
});

const inMemory = (mocked, definitions, options = quiet) =>
  connect(SDKS.v1, WAYS.memory, { name: "s", tools: mocked }, definitions, options);

describe("with no definitions", () => {
  test("the mocked tools are listed, with one warning, and only an object is structured", async () => {
    const onWarning = vi.fn();
    const mocked = JSON.parse(
      '{"__proto__":{"otherwise":{"json":{"a":1}}},"list":{"otherwise":{"json":[1]}}}',
    );
    const { listed, call, journal } = await inMemory(mocked, undefined, { onWarning });
    expect(listed.map(({ name }) => name)).toEqual(["__proto__", "list"]);
    expect(onWarning.mock.calls).toEqual([
      [expect.stringContaining('no input schema for "__proto__", "list"')],
    ]);
    expect((await call("__proto__", JSON.parse('{"__proto__":1}'))).structuredContent).toEqual({ a: 1 });
    expect(journal().calls[0].rawArgs).toBe('{"__proto__":1}');
    expect(await call("list")).toEqual({ content: text("[1]") });
    expect((await failureOf(call("constructor"))).code).toBe(-32602);
  });

  test("a policy answers for a tool that is not listed", async () => {
    const client = closedLater(new SDKS.v1.Client({ name: "test", version: "1" }));
    await client.connect(mcpTransport(createMocks([], { policy: { text: "any" } })));
    expect(await client.callTool({ name: "other" })).toEqual({ content: text("any") });
  });
});

test("schemas that MCP cannot carry do not spoil the list", async () => {
  const odd = [
    { name: "t", inputSchema: { properties: { a: true, b: false } }, outputSchema: { type: "array" } },
  ];
  const { listed, call } = await inMemory({ t: { otherwise: { json: [1] } }, extra: { otherwise: {} } }, odd);
  expect(listed).toEqual([
    { name: "t", inputSchema: { type: "object", properties: { a: {}, b: { not: {} } } } },
  ]);
  expect(await call("t")).toEqual({ content: text("[1]") });
  await expect(call("extra")).rejects.toThrow("is not among the tool definitions");
});

test.each([
  [{ json: [1] }, "is not a JSON object"],
  [{ json: { degrees: "warm" } }, "/degrees"],
  [{ json: { degrees: 1 }, content: [{ type: "image" }] }, 'block 0 of its "content"'],
])("a client refuses %j, and verify() says why", async (otherwise, words) => {
  const { call, journal } = await inMemory({ weather: { kind: "mcp", otherwise } }, tools);
  await failureOf(call("weather", { city: "a" }));
  expect(() => journal().verify()).toThrow(words);
});

test("a refused call uses up no response", async () => {
  const { call } = await inMemory({ plain: { cases: [{ respond: [{ text: "1" }, { text: "2" }] }] } }, tools);
  await call("plain", {});
  expect(await call("plain", { city: "a" })).toEqual({ content: text("1") });
});

test("arguments past a limit are journalled once, whether or not they fit the schema", async () => {
  const { call, journal } = await inMemory(set.tools, tools);
  const deep = JSON.parse("[".repeat(200) + "]".repeat(200));
  for (const city of ["ok", 7])
    expect((await failureOf(call("plain", { city, deep }))).data).toEqual({ toolmock: "error" });
  expect(journal().calls.map(({ decision }) => decision.outcome)).toEqual(["blocked", "blocked"]);
});

test("a fault of ours is marked", async () => {
  const { call, journal } = await inMemory(set.tools, tools);
  journal().dispose();
  expect(await failureOf(call("plain", { city: "ok" }))).toMatchObject({
    code: -32603,
    data: { toolmock: "error" },
  });
});

describe.each(["memory", "http"])('a "live" policy, %s', (way) => {
  const open = (live) => connect(SDKS.v1, WAYS[way], set, tools, { live });

  test("passes on and notes a result and an error, and leaves checking to the real server", async () => {
    const result = { content: text('{"degrees":3}'), structuredContent: { degrees: 3 } };
    const live = vi
      .fn()
      .mockResolvedValueOnce(result)
      .mockRejectedValueOnce(Object.assign(new Error("No"), { code: -32050 }))
      .mockRejectedValue(new Error("down"));
    const { call, journal } = await open(live);
    expect(await call("weather", { city: "Oslo" })).toEqual(result);
    expect(await failureOf(call("weather", { city: 7 }))).toMatchObject({ code: -32050, data: undefined });
    expect((await failureOf(call("weather", { city: "Oslo" }))).data).toEqual({ toolmock: "error" });
    expect(live.mock.calls[0]).toEqual(["weather", { city: "Oslo" }, expect.any(AbortSignal)]);
    expect(journal().calls.map(({ live: { ok, response } }) => [ok, response])).toEqual([
      [true, { text: '{"degrees":3}', format: "json" }],
      [false, { rpcError: { code: -32050, message: "No" } }],
      [false, undefined],
    ]);
  });

  test("hears of a cancellation", async () => {
    const live = vi.fn(() => new Promise(() => {}));
    const { call } = await open(live);
    const stop = new AbortController();
    const pending = failureOf(call("weather", { city: "Oslo" }, { signal: stop.signal }));
    await vi.waitFor(() => expect(live).toHaveBeenCalled(), 10_000);
    stop.abort();
    await pending;
    await vi.waitFor(() => expect(live.mock.calls[0][2].aborted).toBe(true), 10_000);
  });
});

test('"live" with nothing to call is blocked, on a transport of the other SDK', async () => {
  const mocks = createMocks(set, { tools, policy: "live" });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await closedLater(createMcpServer(mocks, { name: "weather", instructions: "Be brief." })).connect(
    serverEnd,
  );
  const client = new SDKS.v2.Client({ name: "test", version: "1" });
  await client.connect(clientEnd);
  expect([client.getServerVersion().name, client.getInstructions()]).toEqual(["weather", "Be brief."]);
  await expect(client.callTool({ name: "plain", arguments: { city: "Oslo" } })).rejects.toThrow(
    "no real one to call",
  );
  expect(() => mocks.verify()).toThrow("no real one to call");
});

test("a set is served on the HTTP transport of SDK 1.x, whose owner still hears it close", async () => {
  const mocks = createMocks(set, { tools });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "one" });
  const onclose = vi.fn();
  transport.onclose = onclose;
  const server = createMcpServer(mocks);
  await server.connect(transport);
  const { url } = await realServer((request, response, { body }) =>
    transport.handleRequest(request, response, body.length > 0 ? JSON.parse(body) : undefined),
  );
  const client = closedLater(new SDKS.v1.Client({ name: "test", version: "1" }));
  await client.connect(new SDKS.v1.Http(new URL(url)));
  const result = await client.callTool({ name: "weather", arguments: { city: "ok" } });
  expect(result.structuredContent).toEqual({ degrees: 21 });
  await server.close();
  expect(onclose).toHaveBeenCalledOnce();
});

describe("under fake timers", () => {
  afterEach(() => vi.useRealTimers());

  test("a timeout ends at the cap, and a cancelled one leaves no timer", async () => {
    const { call } = await inMemory(set.tools, tools);
    vi.useFakeTimers();
    const capped = failureOf(call("plain", { city: "timeout" }));
    await vi.advanceTimersByTimeAsync(30_000);
    expect((await capped).code).toBe(-32001);
    const cancelled = failureOf(call("plain", { city: "timeout" }, { timeout: 10 }));
    await vi.advanceTimersByTimeAsync(10);
    await cancelled;
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe("over HTTP", () => {
  test("one client's cancellation leaves another's call alone", async () => {
    const slow = { name: "s", tools: { t: { otherwise: { text: "late", delayMs: 300 } } } };
    const { url } = closedLater(await serveMcp(createMocks(slow), quiet));
    const clients = [0, 1].map(() => closedLater(new SDKS.v1.Client({ name: "test", version: "1" })));
    for (const client of clients) await client.connect(new SDKS.v1.Http(new URL(url)));
    const calls = clients.map((client, index) =>
      client.callTool({ name: "t" }, undefined, index ? {} : { timeout: 50 }),
    );
    expect((await Promise.allSettled(calls)).map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  });

  test("other hosts, origins, paths and too large a body are refused", async () => {
    const mocks = createMocks(set, { tools });
    const { url } = closedLater(await serveMcp(mocks));
    const status = async (options, body) =>
      (await rawRequest(url, { method: "POST", ...options }, body)).status;
    expect(await status({ headers: { host: "other.example" } })).toBe(403);
    expect(await status({ headers: { origin: "https://other.example" } })).toBe(403);
    expect(await status({ path: "/" })).toBe(404);
    expect(await status({}, "{")).toBe(400);
    expect(await status({}, Buffer.alloc(17 * 2 ** 20))).toBe(413);
    expect(mocks.calls).toMatchObject([
      { via: "mcp", rejected: expect.stringContaining("Host") },
      { via: "mcp", rejected: expect.stringContaining("Origin") },
      { via: "mcp", rejected: expect.stringContaining("not JSON") },
      { via: "mcp", rejected: expect.stringContaining("16 MiB") },
    ]);
  });
});

test.each(["mcpTransport(mocks)", "new StreamableHTTPClientTransport(new URL((await serveMcp(mocks)).url))"])(
  "a script that closes nothing ends: %s",
  (transport) => {
    const result = runScript(`
    import { Client } from "@modelcontextprotocol/sdk/client/index.js";
    import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
    import { createMocks } from "toolmock";
    import { mcpTransport, serveMcp } from "toolmock/mcp";
    const mocks = createMocks(${JSON.stringify(set)}, { tools: ${JSON.stringify(tools)} });
    const client = new Client({ name: "test", version: "1" });
    await client.connect(${transport});
    await client.callTool({ name: "plain", arguments: { city: "timeout" } }, undefined, { timeout: 300 }).catch((error) => console.log(error.code));`);
    expect(result).toEqual({ status: 0, stdout: "-32001\n", stderr: "" });
  },
);
