// Each kind of exchange is recorded from a stand-in service and replayed, and the client must see no difference.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createMocks, importTranscript } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { expect, test } from "vitest";
import { folderWith } from "../support/cli.js";
import { realServer } from "../support/services.js";
import { recordInCi } from "../support/record-in-ci.js";

recordInCi();

const typed = (type, more) => ({ "content-type": type, ...more });
const png = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff, 0xfe]);
const ANSWERS = {
  "/json": [200, typed("application/json"), '{"id":9007199254740993,"price":1.50}'],
  "/indented": [200, typed("application/json"), '{\n  "on": "2030-01-05",\n  "price": 1.50\n}\n'],
  "/latin1": [200, typed("text/plain; charset=iso-8859-1"), Buffer.from("café", "latin1")],
  "/utf16": [200, typed("text/plain; charset=utf-16le"), Buffer.from("\uFEFFhé", "utf16le")],
  "/bom": [200, typed("text/csv"), "\uFEFFa,b\r\n"],
  "/png": [200, typed("image/png"), png],
  "/gzip": [200, typed("text/plain", { "content-encoding": "gzip" }), gzipSync("unpacked")],
  "/events": [
    200,
    typed("text/event-stream"),
    ': hi\n\nevent: tick\nid: 1\ndata: {"n": 1}\n\ndata: a\ndata: b\n\n',
  ],
  "/empty": [204, {}, ""],
  "/missing": [404, typed("application/problem+json"), '{"title":"No such thing"}'],
  "/links": [200, typed("text/plain", { link: ['</a>; rel="next"', '</b>; rel="last"'] }), "two"],
  "/moved": [302, { location: "/json" }, ""],
  "/kept": [307, { location: "/echo" }, ""],
};

function shop() {
  let state = "open";
  return realServer((request, response, { body: sent }) => {
    if (request.url === "/orders/7/cancel") state = "cancelled";
    const [status, headers, body] = ANSWERS[request.url] ?? [
      200,
      typed("text/plain", { vary: "Accept" }),
      `${request.url} ${request.headers.accept} ${sent.toString("hex")} ${request.url === "/orders/7" && state}`,
    ];
    const length = request.method === "HEAD" && { "content-length": body.length };
    response.writeHead(status, { ...headers, ...length }).end(body);
  });
}

const post = (body) => ["/echo", { method: "POST", body }];
const REQUESTS = [
  ...Object.keys(ANSWERS).map((path) => [path]),
  ["/png", { method: "HEAD" }],
  ["/moved", { redirect: "manual" }],
  ["/kept", { method: "POST", body: "carried on" }],
  ...["text/csv", "text/html"].map((accept) => ["/sales", { headers: { accept } }]),
  ...[150, 151].map((id) => post(Uint8Array.of(8, id, 1))),
  post("[1,2]"),
  post('{"a":1}'),
  post(new URLSearchParams({ a: "é" })),
  ["/orders/7"],
  ["/orders/7/cancel", { method: "POST" }],
  ["/orders/7"],
];

/** All that a client can see of each answer, but for the headers of one transfer. */
async function play(send, url) {
  const seen = [];
  for (const [path, init] of REQUESTS) {
    const response = await send(url + path, init);
    const { status, redirected, headers } = response;
    const names = ["link", "location", "vary", init?.method === "HEAD" && "content-length"].filter(Boolean);
    const body = Buffer.from(await response.arrayBuffer()).toString("latin1");
    const type = body === "" ? undefined : headers.get("content-type");
    seen.push({
      url: response.url,
      status,
      redirected,
      type,
      headers: names.map((name) => headers.get(name)),
      body,
    });
  }
  return seen;
}

test("a whole origin with no routes replays as it answered, from a file and from plain JSON", async () => {
  const direct = await shop();
  const { url, seen } = await shop();
  const expected = JSON.parse(JSON.stringify(await play(fetch, direct.url)).replaceAll(direct.url, url));
  const file = join(folderWith({}), "shop.json");
  const recordMissing = { file, onWarning: expect.unreachable, onRedact: expect.unreachable };
  const recording = loadMocks([], { recordMissing, policies: { [url]: "live" } });
  expect(await play(mockFetch(recording), url)).toEqual(expected);
  recording.verify();

  const [reached, written] = [seen.length, readFileSync(file, "utf8")];
  const again = loadMocks([], { recordMissing: { file, onWarning() {} }, policies: { [url]: "live" } });
  for (const mocks of [loadMocks(file), createMocks(recording.recording()), again])
    expect(await play(mockFetch(mocks), url)).toEqual(expected);
  expect([seen.length, readFileSync(file, "utf8")]).toEqual([reached, written]);
});

test("a HAR file's binary and decoded bodies replay as the client got them", async () => {
  const entry = (path, type, content) => ({
    startedDateTime: "2030-01-05T10:00:00Z",
    request: { method: "GET", url: `https://shop.example${path}` },
    response: { status: 200, headers: [{ name: "Content-Type", value: type }], content },
  });
  const entries = [
    entry("/png", "image/png", { encoding: "base64", text: png.toString("base64") }),
    entry("/latin1", "text/plain; charset=iso-8859-1", { text: "café" }),
  ];
  const send = mockFetch(createMocks(importTranscript({ log: { entries } })));
  expect(Buffer.from(await (await send("https://shop.example/png")).arrayBuffer())).toEqual(png);
  const text = await send("https://shop.example/latin1");
  expect([text.headers.get("content-type"), await text.text()]).toEqual([
    "text/plain; charset=utf-8",
    "café",
  ]);
});

test.each(["utf-16le", "utf-16be"])("a credential goes from a body in %s", async (charset) => {
  const encoded = (text) =>
    charset === "utf-16le" ? Buffer.from(text, "utf16le") : Buffer.from(text, "utf16le").swap16();
  const { url } = await realServer((_request, response) =>
    response
      .writeHead(200, typed(`application/json; charset=${charset}`))
      .end(encoded('\uFEFF{"password":"hunter22","é":1}')),
  );
  const mocks = createMocks([], { policies: { [url]: "live" } });
  await mockFetch(mocks)(url);
  const replay = await mockFetch(createMocks(mocks.recording({ onRedact() {} })))(url);
  expect(Buffer.from(await replay.arrayBuffer())).toEqual(encoded('\uFEFF{"password":"REDACTED","é":1}'));
});

test("credentials go from bodies that are bytes or events, and from repeated headers", async () => {
  const secret = "s3cr3t-v4lue-0042";
  const { url } = await realServer((request, response) => {
    const isStream = request.url === "/events";
    response.writeHead(
      200,
      typed(isStream ? "text/event-stream" : "text/plain; charset=iso-8859-1", {
        "set-cookie": [`a=${secret}`, "b=2"],
      }),
    );
    response.end(
      isStream
        ? `data: {"token":"${secret}"}\n\n: ${secret}\r\r`
        : Buffer.from(`café\npassword=${secret}\n`, "latin1"),
    );
  });
  const mocks = createMocks([], { policies: { [url]: "live" } });
  for (const path of ["/events", "/bytes"]) await (await mockFetch(mocks)(url + path)).arrayBuffer();
  const set = mocks.recording({ onRedact() {} });
  expect(JSON.stringify(set)).not.toContain(secret);
  const get = async (path) =>
    Buffer.from(await (await mockFetch(createMocks(set))(url + path)).arrayBuffer()).toString("latin1");
  expect([await get("/events"), await get("/bytes")]).toEqual([
    'data: {"token":"REDACTED"}\n\n: REDACTED\r\r',
    "café\npassword=REDACTED\n",
  ]);
});
