import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { createMocks, passRate, sweepFaults } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { mockNetwork } from "toolmock/network";
import { recordModel, serveMocks } from "toolmock/node";
import { describe, expect, test, vi } from "vitest";
import { closedLater, rawRequest, realServer } from "../support/services.js";
import { clientOf, notes, recordingOf, timesIn } from "./helpers.js";

const echo = ({ prompt }) => ({ text: `You said: ${prompt}` });
const user = (content) => ({ role: "user", content });

describe("the same request", () => {
  test("may have its members in another order, and may be compressed", async () => {
    const { open } = await recordingOf();
    await open("missing").ask("Hello");
    const body = gzipSync(
      JSON.stringify({ messages: [{ content: "Hello", role: "user" }], model: "m" }, null, 2),
    );
    expect(await open("none").ask("", { body, headers: { "content-encoding": "gzip" } })).toBe("Answer 1");
  });

  const recorded = {
    model: "gpt-4o-2024-05-13",
    tools: [{ name: "refund" }],
    messages: [user("Hi"), { role: "tool", content: '{"cents":900,"on":"2027-01-01"}' }],
  };
  test.for([
    [
      { model: "gpt-4o-2024-08-06" },
      'model:\n  - recorded: "gpt-4o-2024-05-13"\n  + sent:     "gpt-4o-2024-08-06"',
    ],
    [
      { tools: [{ name: "refund" }, { name: "pay" }] },
      'tools[1]:\n  - recorded: (nothing)\n  + sent:     {"name":"pay"}',
    ],
    [{ tools: undefined }, 'tools:\n  - recorded: [{"name":"refund"}]\n  + sent:     (nothing)'],
    [{ temperature: 0 }, "temperature:\n  - recorded: (nothing)\n  + sent:     0"],
    [
      { messages: [user("Hi"), { role: "tool", content: '{"cents":901,"on":"2027-01-02"}' }] },
      'messages[1].content:\n  - recorded: "{"cents":900,',
    ],
  ])("is not one with %j", async ([change, diff]) => {
    const { open, model } = await recordingOf(undefined, { vary: ["date"] });
    await open("missing").post(recorded);
    const { post, verify } = open("none");
    const response = await post({ ...recorded, ...change });
    expect(response.status).toBe(400);
    expect((await response.json()).error.message).toContain(`It first differs in ${diff}`);
    expect(verify).toThrow(/is not in .*model\.json[^]*TOOLMOCK_RECORD is "none"/);
    expect(model.seen).toHaveLength(1);
  });

  test("a miss is compared with the nearest turn, and a long text is cut round the difference", async () => {
    const { open } = await recordingOf();
    const long = (word) => `${"before ".repeat(500)}${word}${" after".repeat(500)}`;
    const { ask } = open("missing");
    for (const messages of [[user("a")], [user("a"), user(long("always"))], [user("a"), user("b")]])
      await ask(messages);
    const message = await open("none").ask([user("a"), user(long("never"))]);
    expect(message).toMatch(/turn 2\..*\n.*"….* before always after .*…"\n.*"….* before never after .*…"\n/);
    expect(message.length).toBeLessThan(800);
  });

  test("gets the next answer when a conversation repeats it, and none past those recorded", async () => {
    const { open } = await recordingOf();
    const first = open("missing");
    expect(await Promise.all([first.ask("Again"), first.ask("Again")])).toEqual(["Answer 1", "Answer 2"]);
    const { ask, mocks } = open("none");
    expect([await ask("Again"), await ask("Again")]).toEqual(["Answer 1", "Answer 2"]);
    expect(await ask("Again")).toContain("recorded 2 times");
    mocks.reset();
    expect(await ask("Again")).toBe("Answer 1");
  });

  test("may be an upload with another boundary", async () => {
    const server = await realServer((_request, response) => response.end("heard"));
    const { file, open } = await recordingOf();
    async function upload(mode, bytes) {
      const { mocks } = open(mode);
      recordModel(mocks, server.url, { file });
      const body = new FormData();
      body.set("file", new Blob([new Uint8Array(bytes)]), "a.wav");
      return (await mockFetch(mocks)(`${server.url}/v1/audio/transcriptions`, { method: "POST", body }))
        .status;
    }
    expect([await upload("missing", [255, 1]), await upload("none", [255, 1])]).toEqual([200, 200]);
    expect([await upload("none", [254, 1]), await upload("none", [255, 2])]).toEqual([400, 400]);
  });
});

describe("vary", () => {
  test.for([
    [[/req_\w+/], "See req_1 now", "See req_abc now", "You said: See req_abc now"],
    [[/(?<=Ticket )\d+/], "Ticket 7 is open", "Ticket 1234 is open", "You said: Ticket 1234 is open"],
    [["date"], "2027-01-01 to 2027-01-02", "2027-01-02 to 2027-01-03", "You said: 2027-01-02 to 2027-01-03"],
    [[/\/tmp\/\S+/], "In /tmp/a", "In /tmp/é😀", "You said: In /tmp/é😀"],
    [[/req_\w+/], "See req_1 now", "See req_2 later", "It first differs in"],
    [[/(?<=Ticket )\d+/], "Ticket 7 in 7 days", "Ticket 8 in 7 days", "a place that `vary` does not free"],
    [[/x*/], "abc", "abd", "It first differs in"],
    [[], "On 2027-01-01", "On 2027-01-02", "It first differs in"],
    [
      ["date"],
      "2027-01-01 or 2027-01-01",
      "2027-01-01 or 2027-05-05",
      'repeats "2027-01-01", which stands in several',
    ],
  ])("%s: %j replayed for %j", async ([vary, recorded, sent, expected]) => {
    const { open } = await recordingOf(echo, { vary });
    await open("missing").ask(recorded);
    expect(await open("none").ask(sent)).toContain(expected);
  });

  test("leaves alone a longer value that starts as a freed one does", async () => {
    const { open } = await recordingOf(() => ({ text: "req_1, not req_12" }), { vary: [/req_\d+/] });
    await open("missing").ask("req_1");
    expect(await open("none").ask("req_7")).toBe("req_7, not req_12");
  });

  test("keeps a tool call's arguments valid JSON", async () => {
    const call = ({ prompt }) => ({ tool: "read", args: { path: prompt } });
    const { open } = await recordingOf(call, { vary: [/^C:.*/] });
    await open("missing").ask("C:\\one");
    expect(JSON.parse(await open("none").ask("C:\\two\\x"))).toEqual({ path: "C:\\two\\x" });
    await open("all").ask("C:one");
    expect(await open("none").ask('C:"')).toContain("inside JSON, which this run's value would break");
  });

  test("prefers the turn with this run's very values", async () => {
    const { open } = await recordingOf(undefined, { vary: ["date"] });
    const first = open("missing");
    await first.ask("2027-01-01");
    await first.ask("2027-01-02");
    expect(await open("none").ask("2027-01-02")).toBe("Answer 2");
  });

  test("can be added after the file was recorded", async () => {
    const { open } = await recordingOf(echo);
    await open("missing").ask("On 2027-01-01");
    expect(await open("none", { vary: ["date"] }).ask("On 2027-02-02")).toBe("You said: On 2027-02-02");
  });
});

describe("what goes out", () => {
  test("is only that origin, and a route on it still wins", async () => {
    const { open, model } = await recordingOf();
    const other = await realServer();
    const { mocks, ask } = open("missing");
    await expect(mockFetch(mocks)(other.url)).rejects.toMatchObject({ code: "blocked" });
    mocks.on(`POST ${model.url}/v1/chat/completions`).reply({ error: { message: "Scripted" } });
    expect(await ask("Hello")).toBe("Scripted");
    expect([other.seen, model.seen]).toEqual([[], []]);
  });

  test("is nothing in mode none, even when passThrough lists the origin", async () => {
    const { open, model, file } = await recordingOf();
    const { mocks } = open("none");
    const response = await mockFetch(mocks, { passThrough: [model.url] })(`${model.url}/v1/models`);
    expect((await response.json()).error.message).toContain("Nothing is recorded there.");
    expect([model.seen, existsSync(file)]).toEqual([[], false]);
  });

  test("is no request of a client that goes round mockFetch", async () => {
    const { open, model } = await recordingOf();
    const { mocks, verify } = open("none");
    const keptFetch = fetch;
    vi.stubGlobal("fetch", mockFetch(mocks));
    const failed = await keptFetch(model.url, { method: "POST", body: "{}" }).catch(() => "failed");
    vi.unstubAllGlobals();
    expect([failed, model.seen]).toEqual(["failed", []]);
    expect(verify).toThrow("mockNetwork");
  });

  test("through serveMocks is no mistyped request of a tool", async () => {
    const { open, model } = await recordingOf();
    const { mocks, verify } = open("missing");
    const { url } = closedLater(await serveMocks(mocks));
    await fetch(`${url}/v1/refnds`, { method: "POST", body: '{"charge":"ch_1"}' });
    expect(model.seen).toEqual([]);
    expect(verify).toThrow("/v1/refnds");
  });
});

test("serveMocks answers 502 for a model that cannot be reached, and refuses to guess between two", async () => {
  const { open, model, file } = await recordingOf();
  const { mocks, verify } = open("missing");
  const { url } = closedLater(await serveMocks(mocks));
  const ask = () =>
    fetch(`${url}/v1/chat/completions`, { method: "POST", body: '{"model":"m","messages":[]}' });
  notes();
  await model.close();
  expect((await ask()).status).toBe(502);
  verify();
  recordModel(mocks, (await realServer()).url, { file });
  expect((await ask()).status).toBe(501);
  expect(verify).toThrow("can serve one recorded model");
});

test("a client of node:http is recorded at the socket, also when passThrough lists the host", async () => {
  const { open, model } = await recordingOf();
  async function ask(mode) {
    const network = mockNetwork(open(mode).mocks, { passThrough: ["127.0.0.1"] });
    const asked = rawRequest(
      `${model.url}/v1/chat/completions`,
      { method: "POST" },
      '{"messages":[],"stream":true}',
    );
    return (await asked.finally(() => network.close())).body.replaceAll(/,"obfuscation":"\w*"/g, "");
  }
  const recorded = await ask("missing");
  expect(recorded).toContain("[DONE]");
  expect([await ask("none"), model.seen.length]).toEqual([recorded, 1]);
});

describe("forks", () => {
  test.for([1, 4])(
    "a sweep records what follows each fault and replays whole, %i at once",
    async (concurrency) => {
      const { open, model, text } = await recordingOf(undefined, { vary: [/\d{13}/] });
      const orders = `${(await realServer()).url}/orders`;
      let clock = 1_800_000_000_000;
      async function sweep(mode) {
        const said = [];
        const agent = async (mocks) => {
          const { ask } = clientOf(mocks, model.url);
          const system = () => ({ role: "system", content: `You run a shop, and it is now ${clock++}.` });
          const messages = [user("How many orders are there?")];
          messages.push(user(await ask([system(), ...messages])));
          const result = await mockFetch(mocks)(orders).then(
            (got) => got.text(),
            () => "failed",
          );
          messages.push(user(`The tool said ${result}`));
          messages.push(user(await ask([system(), ...messages])));
          said.push(`${result}: ${await ask([system(), ...messages])}`);
        };
        const shop = open(mode).mocks;
        shop.on(`GET ${orders}`).reply({ orders: 1 });
        const { runs } = await sweepFaults(shop, agent, { concurrency });
        expect(new Set(runs.map(({ tool }) => tool)).size).toBe(1);
        return said.sort();
      }
      const recorded = await sweep("missing");
      await model.close();
      expect(await sweep("none")).toEqual(recorded);
      for (const part of ["You run a shop", "How many orders", "The tool said failed"])
        expect(timesIn(text(), part), part).toBe(1);
    },
  );

  test("each run of a pass rate has turns of its own", async () => {
    const { open, model } = await recordingOf();
    const rate = (mode, runs) =>
      passRate(
        open(mode).mocks,
        async (mocks) => expect(await clientOf(mocks, model.url).ask("Hello")).not.toMatch(/Answer [25]/),
        { runs, min: 0.5, concurrency: 3, throw: false, verify: { allowNoCalls: true } },
      );
    const outcomes = ({ runs }) => runs.map(({ outcome }) => outcome);
    const recorded = await rate("missing", 6);
    expect(recorded.passed).toBe(4);
    expect(outcomes(await rate("none", 6))).toEqual(outcomes(recorded));
    const more = await rate("none", 7);
    expect([more.ok, model.seen.length]).toEqual([false, 6]);
    expect(more.text).toContain("no turn for run 7");
  });
});

test("a report says that the model was replayed and when it was recorded, and lists no tool for it", async () => {
  const { open } = await recordingOf();
  const today = new Date().toISOString().slice(0, 10);
  vi.useFakeTimers({ now: 0, toFake: ["Date", "performance"] });
  await open("missing")
    .ask("Hello")
    .finally(() => vi.useRealTimers());
  const { ask, mocks } = open("none");
  await ask("Hello");
  expect(mocks.report().tools).toEqual({});
  expect(mocks.report().model.turns).toMatchObject({ replayed: 1, recorded: 0 });
  expect(JSON.stringify(mocks.report().model)).toContain(today);
});

test.for([
  [["https://model.example/v1", { file: "m.json" }], 'such as "https://model.example", not'],
  [["https://model.example"], "recordModel needs a file"],
  [["https://model.example", { file: "m.json", vary: ["dates"] }], 'list of "date", "uuid" or regular'],
  [["https://model.example", { file: "m.json", varies: [] }], 'no option "varies"'],
  [["https://model.example", { file: 3 }], "must be a path"],
])("recordModel refuses %j", ([parameters, message]) => {
  expect(() => recordModel(createMocks(), ...parameters)).toThrow(message);
});
