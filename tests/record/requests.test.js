// Two requests that differed never share a case.

import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { loadMocks, saveRecording } from "toolmock/node";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.js";
import { service } from "../support/services.js";
import { chat, imported } from "./support.js";

const live = (tools, options) => createMocks({ name: "Routes", tools }, { policy: "live", ...options });
const send = (mocks, url, init) =>
  mockFetch(mocks)(url, init).then(
    (response) => response.text(),
    () => "blocked",
  );

/** Records the requests from a service that numbers its answers, and replays them and `others` backwards. */
async function roundTrip(route, requests, { others = [], headers, ...options } = {}) {
  const { url } = await service((_request, index) => ({ headers, body: `answer ${index}` }));
  const [method, path] = route.split(" ");
  const sendAll = async (mocks, list) => {
    const answers = [];
    for (const [to, init] of list) answers.push(await send(mocks, url + to, { method, ...init }));
    return answers;
  };
  const mocks = live(
    { tool: { request: `${method} ${url}${path}` } },
    { tools: [{ name: "tool", kind: "http", readOnly: true }] },
  );
  const real = await sendAll(mocks, requests);
  const warnings = [];
  const set = mocks.recording({ onRedact() {}, onWarning: (message) => warnings.push(message), ...options });
  const replayed = (await sendAll(createMocks(set), [...requests, ...others].toReversed())).toReversed();
  return { real, replayed, set, warnings };
}

const post = (body, type) => ["/in", { body, headers: type && { "content-type": type } }];
const accept = (type) => ["/in", { headers: { accept: type } }];

test.each([
  [
    "lines of JSON",
    "POST /in",
    [
      post('{"a":1}\n{"a":2}', "application/x-ndjson"),
      post('{"a":1}\n{"a":3}', "application/x-ndjson"),
      post(),
    ],
    [post("other")],
  ],
  [
    "JSON that is no object",
    "POST /in",
    [post('"a"', "application/json"), post("5", "application/json"), post("[5]")],
    [post("6", "application/json")],
  ],
  [
    "lists with a credential",
    "POST /in",
    [post('[{"password":"hunter22","n":1}]'), post('[{"password":"hunter22","n":2}]')],
    [post('[{"password":"x","n":3}]')],
  ],
  [
    "text with a credential",
    "POST /in",
    ["1", "2"].map((n) => post(`<a><password>hunter22</password><n>${n}</n></a>`)),
    [post("<a/>")],
  ],
  [
    "a field that the path hides",
    "PATCH /in/{name}",
    [
      ["/in/a", { body: '{"name":"b"}' }],
      ["/in/a", { body: '{"name":"c"}' }],
      ["/in/a", { body: "{}" }],
    ],
    [["/in/a", { body: '{"name":"d"}' }]],
  ],
  [
    "a query that the path hides",
    "GET /in/{id}",
    [["/in/1?id=2"], ["/in/1?id=3"], ["/in/1"]],
    [["/in/1?id=4"]],
  ],
  [
    "one name in the body and in the query",
    "POST /in",
    [["/in?a=1"], post('{"a":"1"}'), ["/in?a=1", { body: '{"a":"2"}' }]],
    [],
  ],
  [
    "a header that Vary names",
    "GET /in",
    [accept("text/csv"), accept("text/html"), ["/in"]],
    [accept("image/png")],
  ],
  [
    "a header that no Vary names",
    "POST /in",
    [...["a", "b"].map((tenant) => ["/in", { headers: { "x-tenant": tenant } }]), ["/in"]],
    [["/in", { headers: { "x-tenant": "c" } }]],
  ],
  ["a short value under key", "GET /in", [["/in?key=theme"], ["/in?key=user.42"]], [["/in?key=language"]]],
  ["no body", "POST /in", [["/in"]], [post("[1]", "application/json"), post("all", "text/plain")]],
  [
    "a range",
    "GET /in",
    [["/in", { headers: { range: "bytes=0-3" } }], ["/in"]],
    [["/in", { headers: { range: "bytes=4-" } }]],
  ],
])("%s", async (_name, route, requests, others) => {
  const { real, replayed, set, warnings } = await roundTrip(route, requests, {
    others,
    headers: { vary: "Accept, Origin" },
  });
  expect([replayed, warnings]).toEqual([[...real, ...others.map(() => "blocked")], []]);
  expect(JSON.stringify(set)).not.toContain("hunter22");
});

test("headers that only carry or trace a request are not matched", async () => {
  const names = [
    "x-request-id",
    "idempotency-key",
    "traceparent",
    "x-amz-date",
    "x-stainless-retry-count",
    "user-agent",
  ];
  const sending = (value) => ["/in", { headers: Object.fromEntries(names.map((name) => [name, value])) }];
  const { replayed } = await roundTrip("GET /in", [sending("1")], { others: [sending("2")] });
  expect(replayed).toEqual(["answer 0", "answer 0"]);
});

test("a header that Vary names can be ignored, and is not matched when it is a credential or the client's own", async () => {
  const requests = [
    ["/in", { headers: { accept: "a/b", authorization: "Bearer 0123456789ab", "user-agent": "curl" } }],
  ];
  const headers = { vary: "Accept, Authorization, User-Agent" };
  expect((await roundTrip("GET /in", requests, { headers })).set.tools.tool.cases[0].when).toEqual([
    { arg: "$headers.accept", op: "is", value: "a/b", matchCase: true },
  ]);
  const ignoring = await roundTrip("GET /in", requests, { headers, ignore: ["$headers.accept"] });
  expect(ignoring.set.tools.tool.cases[0].when).toBeUndefined();
});

test("a header that Vary names stays unsent, or a wildcard, where no recorded request chose it", async () => {
  const sending = (headers) => ["/in", { headers }];
  const { replayed } = await roundTrip("GET /in", [["/in"]], {
    headers: { vary: "Accept, Accept-Language, X-Shop, Cookie" },
    others: [
      { accept: "*/*", "accept-language": "*", cookie: "a=b" },
      { "accept-language": "fr" },
      { "x-shop": "2" },
    ].map(sending),
  });
  expect(replayed).toEqual(["answer 0", "answer 0", "blocked", "blocked"]);
});

test("a credential is in no condition, name of state or note of a request", async () => {
  const key = `ghp_${"a1".repeat(18)}`;
  const headers = { "x-shop": key, "content-type": "application/json" };
  const requests = [`/in?${key}`, `/in?note=${key}`].map((to) => [
    to,
    { headers, body: `{"note":"${key}"}` },
  ]);
  const { set, warnings } = await roundTrip("POST /in", requests, { headers: { vary: "X-Shop" } });
  const log = chat(
    ["get_key", {}, "none"],
    ["set_key", { value: key, pin: key }, "ok"],
    ["get_key", {}, "set"],
  );
  expect(JSON.stringify([set, warnings, imported(log).set])).not.toContain("a1a1");
});

describe("calls that no case can tell apart are left out", () => {
  const upload = (name) => {
    const body = new FormData();
    body.set("file", new Blob(["same"]), name);
    return ["/in", { body }];
  };
  const broken = { body: "{", headers: { "content-type": "application/json" } };

  test.each([
    ["an upload's file name", "POST /in", [upload("a.txt"), upload("b.txt")]],
    ["a number and its text in a list", "POST /in", [post("[1]"), post('["1"]')]],
    [
      "the path of a malformed request",
      "POST /in/{id}",
      [
        ["/in/1", broken],
        ["/in/2", broken],
      ],
    ],
  ])("%s", async (_name, route, requests) => {
    const { replayed, warnings } = await roundTrip(route, requests);
    expect([replayed, warnings]).toEqual([
      ["blocked", "blocked"],
      [expect.stringContaining("left out 2 calls")],
    ]);
  });

  test("the middle of long malformed text", () => {
    const text = (middle) => `{${"x".repeat(3000)}${middle}${"x".repeat(3000)}`;
    const { body } = imported(chat(["get", text("a"), "A"], ["get", text("b"), "B"]));
    expect([body("get", text("a")), body("get", text("b"))]).toEqual([undefined, undefined]);
  });
});

test("all of a long text counts, though a credential was removed from it", () => {
  const text = (word, key) =>
    `${"a ".repeat(9000)}${word}${" b".repeat(9000)} api_key=${key} ${"c ".repeat(9000)}${word}.`;
  const { body } = imported(chat(["get", { text: text("yes", "s3cr3t-1") }, "ok"]));
  const others = [text("yes", "other"), text("yes", "k").replace("yes", "not"), text("yes", "k and more")];
  expect(others.map((other) => body("get", { text: other }))).toEqual(["ok", undefined, undefined]);
});

describe("tools whose names collide", () => {
  const saved = (runs) => {
    const file = join(folderWith({}), "set.json");
    saveRecording(file, runs, { onWarning() {} });
    return loadMocks(file);
  };

  test("routes are named apart, and a function keeps its name", async () => {
    const { url } = await service((request) => ({ body: request.url }));
    const runs = ["/users/{id}", "/orders/{id}"].map((path) =>
      live({ find: { request: `GET ${url}${path}` } }),
    );
    await send(runs[0], `${url}/users/1`);
    await send(runs[1], `${url}/orders/1`);
    const own = live({});
    await own.fn("find", () => "function")({ id: "1" });
    const mocks = saved([...runs, own]);
    expect([
      await send(mocks, `${url}/orders/1`),
      await send(mocks, `${url}/users/1`),
      await mocks.fn("find")({ id: "1" }),
    ]).toEqual(["/orders/1", "/users/1", "function"]);
  });

  test("so are the hosts of a route that names none", async () => {
    const hosts = [await service(() => ({ body: "first" })), await service(() => ({ body: "second" }))];
    const mocks = live({ home: { request: "GET /home" } });
    for (const { url } of hosts) await send(mocks, `${url}/home`);
    const replay = saved(mocks);
    expect([await send(replay, `${hosts[1].url}/home`), await send(replay, `${hosts[0].url}/home`)]).toEqual([
      "second",
      "first",
    ]);
  });
});

describe("one odd call does not cost the others", () => {
  test("a repeated key counts by its last value", () => {
    const { body, warnings } = imported(chat(["get", '{"a":1,"b":{"c":1,"c":2},"a":3}', '{"r":1,"r":2}']));
    expect([body("get", { a: 3, b: { c: 2 } }), warnings]).toEqual(['{"r":1,"r":2}', []]);
  });

  test("a case that no set can hold is left out", () => {
    const entry = (path, value) => ({
      startedDateTime: "2030-01-05T10:00:00Z",
      request: { method: "GET", url: `https://shop.example${path}` },
      response: { status: 200, headers: [{ name: "x-note", value }], content: { text: "ok" } },
    });
    const { set, warnings } = imported({ log: { entries: [entry("/odd", "→"), entry("/fine", "a")] } });
    expect(Object.keys(set.tools)).toEqual(["GET https://shop.example/fine"]);
    expect(warnings).toEqual([expect.stringMatching(/\/odd": a header's value/)]);
  });
});

describe("HAR", () => {
  const entry = (second, method, url, text, more) => ({
    startedDateTime: `2030-01-05T10:00:0${second}Z`,
    request: { method, url, headers: [{ name: ":path", value: "/" }], ...more },
    response: { status: 200, headers: [], content: { size: 2, text } },
  });
  const har = (...entries) => ({ log: { version: "1.2", creator: { name: "test" }, entries } });
  const shop = "https://shop.example";
  const chunks = (bytes, form) =>
    JSON.stringify([bytes.subarray(0, 4), bytes.subarray(4)].map((part) => part.toString(form)));

  test("entries replay in the order that they began, and those without a saved body are left out", async () => {
    const form = {
      postData: {
        mimeType: "application/x-www-form-urlencoded",
        params: [{ name: "why", value: "too late" }],
      },
    };
    const { mocks, warnings } = imported(
      har(
        entry(3, "GET", `${shop}/orders/7`, "cancelled"),
        entry(1, "GET", `${shop}/orders/7`, "open"),
        entry(2, "POST", `${shop}/orders/7/cancel`, "done", form),
        entry(4, "GET", `${shop}/logo`, undefined),
        entry(5, "GET", "data:text/plain,hi", "hi"),
      ),
    );
    const body = new URLSearchParams({ why: "too late" });
    expect(await send(mocks, `${shop}/orders/7/cancel`, { method: "POST", body })).toBe("done");
    expect(await send(mocks, `${shop}/orders/7`)).toBe("cancelled");
    expect(warnings).toEqual([`left out 1 call of "GET ${shop}/logo" with no result`]);
  });

  test("a request whose body was not saved does not pass for an empty one", () => {
    const { set, warnings } = imported(
      har(
        entry(1, "GET", `${shop}/a`, "ok"),
        entry(2, "POST", `${shop}/upload`, "ok", { bodySize: 9000 }),
        entry(3, "GET", `${shop}/b`, "ok"),
      ),
    );
    expect([Object.keys(set.tools), warnings]).toEqual([
      [`GET ${shop}/a`],
      [
        `left out 1 call of "POST ${shop}/upload" with no result`,
        expect.stringContaining('/b" that may depend on'),
      ],
    ]);
  });

  test.each([
    ["gzip", gzipSync, (bytes) => ({ encoding: "base64", text: bytes.toString("base64") })],
    ["gzip", gzipSync, (bytes) => ({ _isBinary: true, text: chunks(bytes, "hex") })],
    ["br", brotliCompressSync, (bytes) => ({ encoding: "base64", text: chunks(bytes, "base64") })],
    ["gzip", Buffer.from, (bytes) => ({ encoding: "base64", text: bytes.toString("base64") })],
  ])("a body labelled %s replays unpacked (%#)", async (coding, pack, content) => {
    const response = {
      status: 200,
      headers: [{ name: "Content-Encoding", value: coding }],
      content: content(pack("Tides")),
    };
    expect(await send(imported(har({ ...entry(1, "GET", `${shop}/a`), response })).mocks, `${shop}/a`)).toBe(
      "Tides",
    );
  });

  test.each([
    { size: -1, _file: "3f9.json" },
    { encoding: "base64", text: '["AAAA"]' },
  ])("a body that is %j is left out", (content) => {
    const response = { status: 200, headers: [{ name: "content-encoding", value: "gzip" }], content };
    expect(imported(har({ ...entry(1, "GET", `${shop}/a`), response })).set.tools).toEqual({});
  });

  test("a credential in a path is in no name, route or warning", async () => {
    const bot = (token) => `https://api.telegram.org/bot123456789:${token.repeat(35)}/getMe`;
    const { written, mocks, warnings } = imported(
      har(entry(1, "GET", bot("A"), "me"), entry(2, "POST", bot("A"), undefined)),
    );
    expect(written + warnings).not.toContain("AAAAAAAA");
    expect(await send(mocks, bot("B"))).toBe("me");
  });

  test("definitions name the requests", () => {
    const tools = [{ name: "get_order", request: `GET ${shop}/orders/{id}` }];
    const { set } = imported(har(entry(1, "GET", `${shop}/orders/7`, "open")), { tools });
    expect(set.tools.get_order.cases[0].raw).toEqual({ equals: { id: "7" } });
  });
});
