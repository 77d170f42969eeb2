// What a real tool returned, threw or streamed replays as it was, or is left out.

import { generateText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createMocks, importTranscript } from "toolmock";
import { mockTools } from "toolmock/ai";
import { mockFetch } from "toolmock/fetch";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { listen } from "../support/loopback.js";
import { realServer } from "../support/services.js";

const live = () => createMocks([], { policy: "live" });
const replayOf = (mocks, options) =>
  createMocks(JSON.stringify(mocks.recording({ onWarning() {}, ...options })));

describe("functions", () => {
  const due = new Date("2030-01-05T10:00:00Z");

  test.each([
    [undefined],
    [due],
    [5n],
    [{ "a/b": [due, undefined, { id: 2n ** 63n + 1n }], note: undefined }],
  ])("result %# comes back as itself", async (value) => {
    const mocks = live();
    await mocks.fn("get", () => value)({});
    expect(await replayOf(mocks).fn("get")({})).toStrictEqual(value);
  });

  test.each([[new Map()], [{ n: Number.NaN }], [[new Date("no")]], [{ file: Buffer.from("a") }]])(
    "result %# is left out, with the reads that its write may have changed",
    async (value) => {
      const mocks = live();
      await mocks.fn("update", () => value)({ id: "A7" });
      for (const id of ["A7", "B8"]) await mocks.fn("get", () => "new")({ id });
      const replay = replayOf(mocks);
      const calls = [
        ["update", "A7"],
        ["get", "A7"],
        ["get", "B8"],
      ];
      expect(calls.map(([name, id]) => replay.match(name, { id }).outcome)).toEqual([
        "blocked",
        "blocked",
        "case",
      ]);
    },
  );

  test("an error keeps the fields that callers branch on, and no others", async () => {
    const fields = { name: "NotFoundError", code: "missing", status: 404, response: { status: 404 } };
    const mocks = live();
    const thrown = Object.assign(new Error("No"), fields, { config: { key: "k" } });
    await expect(mocks.fn("get", () => Promise.reject(thrown))({})).rejects.toBe(thrown);
    const error = await replayOf(mocks)
      .fn("get")({})
      .catch((replayed) => replayed);
    expect({ ...error, message: error.message }).toEqual({ ...fields, message: "No", body: "No" });
  });

  test("later parameters are matched when they are data, and not when they are a framework's context", async () => {
    const mocks = live();
    const price = mocks.fn("get_price", (_item, currency) =>
      typeof currency === "string" ? currency : "usual",
    );
    for (const later of ["EUR", "NOK", { toolCallId: "c1" }]) await price({ sku: "a" }, later);
    const replay = replayOf(mocks).fn("get_price");
    const answers = [{ toolCallId: "c2" }, "NOK", "EUR"].map((later) => replay({ sku: "a" }, later));
    expect(await Promise.all(answers)).toEqual(["usual", "NOK", "EUR"]);
    await expect(replay({ sku: "b" }, "EUR")).rejects.toThrow("blocked");
  });

  test("a result from the AI SDK's model messages does not go through toModelOutput again", async () => {
    const content = [{ type: "tool-call", toolCallId: "c1", toolName: "get", input: "{}" }];
    const usage = { inputTokens: {}, outputTokens: {} };
    const model = new MockLanguageModelV3({
      doGenerate: { content, finishReason: { unified: "tool-calls" }, usage, warnings: [] },
    });
    const toModelOutput = ({ output }) => ({ type: "json", value: output / 100 });
    const tools = { get: tool({ inputSchema: z.object({}), execute: () => 1999, toModelOutput }) };
    const ask = async (given) =>
      (await generateText({ model, prompt: "Go", tools: given })).response.messages;
    const replayed = await ask(mockTools(createMocks(importTranscript(await ask(tools))), tools));
    expect(replayed[1].content[0].output).toEqual({ type: "json", value: 19.99 });
  });
});

describe("HTTP", () => {
  const liveAt = (url) => createMocks([], { policies: { [url]: "live" } });

  test.each(["application/x-ndjson", "text/plain", "text/event-stream"])(
    "a body of %s is handed on as it comes, and kept only if it was read to its end",
    async (type) => {
      const open = [];
      const { url } = await realServer((_request, response) => {
        open.push(response);
        response.writeHead(200, { "content-type": type }).write("data: 1\n\n");
      });
      const mocks = liveAt(url);
      const readers = [];
      for (const path of ["/whole", "/cut"]) {
        readers.push((await mockFetch(mocks)(url + path)).body.getReader());
        expect(Buffer.from((await readers.at(-1).read()).value).toString()).toBe("data: 1\n\n");
      }
      await readers[1].cancel();
      for (const response of open) response.end("data: 2\n\n");
      while (!(await readers[0].read()).done);
      const replay = mockFetch(replayOf(mocks));
      expect(await (await replay(`${url}/whole`)).text()).toBe("data: 1\n\ndata: 2\n\n");
      await expect(replay(`${url}/cut`)).rejects.toThrow("blocked");
    },
  );

  test("a reset and a refused connection fail in the same way again", async () => {
    const { url, close } = await listen((request) => request.socket.resetAndDestroy());
    const mocks = liveAt(url);
    const attempt = (on) =>
      mockFetch(on)(url).catch((error) => [error instanceof TypeError, error.message, error.cause.code]);
    const real = [await attempt(mocks)];
    await close();
    real.push(await attempt(mocks));
    expect(real.map(([, , code]) => code)).toEqual(["ECONNRESET", "ECONNREFUSED"]);
    const replay = replayOf(mocks);
    expect([await attempt(replay), await attempt(replay)]).toEqual(real);
  });

  test.each([
    ["application/json", (message) => message, 1, 7],
    ["text/event-stream", (message) => `event: message\ndata: ${message}\n\n`, "a", "b"],
  ])("a JSON-RPC answer in %s carries the id of its request", async (type, framed, id, other) => {
    const answer = (to) => ({ jsonrpc: "2.0", id: to, result: { id: 1, text: "{{id}} {{{" } });
    const { url } = await realServer((_request, response, { body }) =>
      response
        .writeHead(200, { "content-type": type })
        .end(framed(JSON.stringify(answer(JSON.parse(body).id)))),
    );
    async function ask(mocks, as) {
      const body = JSON.stringify({ jsonrpc: "2.0", id: as, method: "get" });
      return JSON.parse(/\{.*/.exec(await (await mockFetch(mocks)(url, { method: "POST", body })).text()));
    }
    const mocks = liveAt(url);
    await ask(mocks, id);
    expect(await ask(replayOf(mocks, { ignore: ["id"] }), other)).toEqual(answer(other));
  });
});
