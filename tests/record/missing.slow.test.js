// Recording only what a file lacks.

import { execFile, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { describe, expect, test, vi } from "vitest";
import { cliPath, folderWith, startCommand } from "../support/cli.js";
import { service } from "../support/services.js";
import { recordInCi } from "../support/record-in-ci.js";

recordInCi();

const double = () => vi.fn(({ n }) => n * 2);

test("the first run makes the file, and the second calls the real tool only for what is new", async () => {
  const file = join(folderWith({}), "sums.json");
  const real = double();
  await loadMocks([], { recordMissing: file }).fn("get_double", real)({ n: 1 });
  const again = loadMocks([], { recordMissing: file }).fn("get_double", real);
  expect([await again({ n: 1 }), await again({ n: 2 })]).toEqual([2, 4]);
  expect(real.mock.calls.map(([{ n }]) => n)).toEqual([1, 2]);
  expect(loadMocks(file).call("get_double", { n: 2 })).toMatchObject({
    set: "sums",
    response: { body: "4" },
  });
});

test("all that the file had stays byte for byte, and its limits and names to remove hold", async () => {
  const lines = [
    "\uFEFF{",
    '\t"name": "Mine", "meta": {"redact": ["badge"]}, "limits": {"cases": 1},',
    '\t"tools": {"get_double": {"cases": [',
    '\t\t{"raw": {"equals": {"n": 1.0}},   "respond": {"text": "by hand"}}',
    "\t]}}",
    "}",
  ];
  const file = join(folderWith({ "set.json": lines.join("\r\n") }), "set.json");
  const mocks = loadMocks(file, { recordMissing: { file, onRedact() {} } });
  expect(await mocks.fn("get_double", double())({ n: 1 })).toBe("by hand");
  await mocks.fn("get_double", double())({ n: 2 });
  await mocks.fn("me", () => ({ badge: "B-0042" }))();

  const text = readFileSync(file, "utf8");
  expect(text.startsWith(lines.slice(0, 4).join("\r\n").replace('"cases": 1', '"cases": 2'))).toBe(true);
  expect(text).not.toMatch(/B-0042|[^\r]\n/);
  expect([
    loadMocks(file).call("get_double", { n: 2 }).response.body,
    loadMocks(file).call("me").outcome,
  ]).toEqual(["4", "case"]);
});

test("forks, and other mocks on the same file, each add their calls", async () => {
  const file = join(folderWith({}), "set.json");
  const [one, other] = [0, 1].map(() => loadMocks([], { recordMissing: file }));
  for (const [n, mocks] of [one.fork(), other, one, one.fork().fork()].entries())
    await mocks.fn("get_double", double())({ n });
  expect([0, 1, 2, 3].map((n) => loadMocks(file).call("get_double", { n }).response?.body)).toEqual([
    "0",
    "2",
    "4",
    "6",
  ]);
});

test("it warns of a fork whose results no replay could tell from another's", async () => {
  const [file, warnings] = [join(folderWith({}), "set.json"), []];
  const mocks = loadMocks([], { recordMissing: { file, onWarning: (message) => warnings.push(message) } });
  for (const time of ["noon", "dusk"]) await mocks.fork().fn("get_time", () => time)({});
  expect(warnings).toEqual([expect.stringContaining("an earlier run got another result")]);
});

test("processes that share the file lose no call", async () => {
  const folder = folderWith({});
  const file = join(folder, "set.json");
  const source = `
    import { loadMocks } from "toolmock/node";
    const [file, who] = process.argv.slice(1);
    const echo = loadMocks([], { recordMissing: file }).fn("echo", ({ n }) => n);
    for (let n = 0; n < 20; n++) await echo({ who, n });`;
  const record = (who) =>
    promisify(execFile)(process.execPath, ["--input-type=module", "-e", source, file, who]);
  const ended = await Promise.all(["a", "b", "c"].map(record));
  expect(ended.map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  expect(JSON.parse(readFileSync(file)).tools.echo.cases).toHaveLength(60);
  expect(readdirSync(folder)).toEqual(["set.json"]);
}, 60_000);

test("a read follows its write though someone else wrote the file between them", async () => {
  const file = join(folderWith({}), "set.json");
  const [one, other] = [0, 1].map(() => loadMocks([], { recordMissing: file }));
  await one.fn("get_lamp", () => "off")({});
  await other.fn("get_lamp", () => "red")({ room: "hall" });
  await one.fn("press", () => "ok")({});
  await one.fn("get_lamp", () => "on")({});
  const replay = loadMocks(file);
  const hall = ["get_lamp", { room: "hall" }];
  const calls = [["get_lamp"], hall, ["press"], ["get_lamp"], hall];
  expect(calls.map((call) => replay.call(...call).response?.body)).toEqual([
    "off",
    "red",
    "ok",
    "on",
    undefined,
  ]);
});

test.each([(token) => `Bearer ${token}`, (token) => `Basic ${btoa(`ann:${token}`)}`])(
  "a replayed, redacted credential is not sent (%#)",
  async (authorize) => {
    const { url, requests } = await service(() => ({ body: { access_token: "t0ps3cr3t-t0k3n" } }));
    const recordMissing = { file: join(folderWith({}), "set.json"), onRedact() {} };
    const open = () => mockFetch(loadMocks([], { recordMissing, policies: { [url]: "live" } }));
    await open()(`${url}/token`);
    const fetch = open();
    const { access_token } = await (await fetch(`${url}/token`)).json();
    await expect(fetch(`${url}/me`, { headers: { authorization: authorize(access_token) } })).rejects.toThrow(
      "would send REDACTED",
    );
    expect(requests).toHaveLength(1);
  },
);

test("serve records a whole origin, keeps it when killed, and then replays it", async () => {
  const { url, requests } = await service((_request, index) => ({ body: `answer ${index}` }));
  const folder = folderWith({});
  const serve = (...flags) => startCommand(["serve", ...flags], folder);
  const ask = async (server, path, method) => (await fetch(server.url + path, { method })).text();
  for (const path of ["/orders/7", "/orders/8"]) {
    const server = await serve("--live", url, "--record-missing", "shop.json");
    expect(await ask(server, "/orders/7")).toBe("answer 0");
    await ask(server, path);
    if (path.endsWith("8")) await ask(server, "/orders/8/cancel", "POST");
    await server.stop("SIGKILL");
  }
  const seen = requests.length;
  const server = await serve("shop.json");
  expect(await ask(server, "/orders/8")).toBe("answer 2");
  expect(await ask(server, "/orders/8/cancel", "POST")).toBe("answer 3");
  expect(await ask(server, "/orders/8")).toContain("blocked");
  expect([seen, requests.length]).toEqual([4, 4]);
}, 60_000);

test("a tool that the file only gives a route gets its first case", async () => {
  const { url, requests } = await service(() => ({ body: "lamp" }));
  const set = { name: "Shop", tools: { item: { request: `GET ${url}/items/{id}` } } };
  const file = join(folderWith({ "set.json": set }), "set.json");
  const get = async () => (await mockFetch(loadMocks([], { recordMissing: file }))(`${url}/items/7`)).text();
  expect([await get(), await get(), requests.length]).toEqual(["lamp", "lamp", 1]);
});

test("a policy that is stated still holds", async () => {
  const file = join(folderWith({}), "set.json");
  const real = double();
  const mocks = loadMocks([], { recordMissing: file, policies: { wipe: "block" } });
  await expect(mocks.fn("wipe", real)({})).rejects.toThrow("blocked");
  expect([real.mock.calls, existsSync(file)]).toEqual([[], false]);
});

describe("the file and the real service never contradict each other", () => {
  /** Each `run` has fresh mocks and a fresh shop. It gives the answers, the tools that really ran, and the mocks. */
  function shop() {
    const file = join(folderWith({}), "shop.json");
    return async function run(...calls) {
      const orders = { A7: "open", B8: "open" };
      const real = {
        get_order: ({ id }) => orders[id] ?? Promise.reject(new Error("No such order.")),
        get_user: () => ({ orders: Object.keys(orders).filter((id) => orders[id] === "open") }),
        list_orders: () => Object.values(orders).join(),
        cancel_order: ({ id }) => ((orders[id] = "cancelled"), "done"),
      };
      const mocks = loadMocks([], { recordMissing: { file, onWarning: expect.unreachable } });
      const [answers, ran] = [[], []];
      for (const [tool, id] of calls.map((call) => call.split(" "))) {
        const counted = (args) => (ran.push(tool), real[tool](args));
        answers.push(
          await mocks
            .fn(
              tool,
              counted,
            )({ id })
            .catch((error) => error.code ?? error.message),
        );
      }
      return { answers, ran, mocks };
    };
  }

  test("what may depend on a replayed write is blocked, and the rest goes out", async () => {
    const run = shop();
    await run("cancel_order A7");
    const { answers, ran, mocks } = await run(
      "cancel_order A7",
      "get_order A7",
      "list_orders",
      "cancel_order A7",
      "get_order B8",
    );
    expect([answers, ran]).toEqual([["done", "blocked", "blocked", "blocked", "open"], ["get_order"]]);
    expect(() => mocks.verify()).toThrow("TOOLMOCK_RECORD=all");
  });

  test("an answer that turns out to depend on a replayed write fails the run, and is not kept", async () => {
    const run = shop();
    await run("cancel_order A7");
    const { mocks } = await run("cancel_order A7", "get_user U1");
    expect(() => mocks.verify()).toThrow("was not recorded");
    expect((await run("get_user U1")).ran).toEqual(["get_user"]);
  });

  test("what may depend on a live write goes out, and the older cases learn of that write", async () => {
    const run = shop();
    await run("get_order A7", "get_order B8", "list_orders");
    const calls = ["get_order A7", "cancel_order A7", "get_order A7", "get_order B8", "list_orders"];
    const answers = ["open", "done", "cancelled", "open", "cancelled,open"];
    expect(await run(...calls)).toMatchObject({ answers, ran: ["cancel_order", "get_order", "list_orders"] });
    expect(await run(...calls)).toMatchObject({ answers, ran: [] });
  });

  test("a refusal that follows replayed reads is recorded as following them", async () => {
    const run = shop();
    await run("get_order A7");
    await run("get_order A7", "get_order Z1");
    expect(await run("get_order A7", "get_order Z1")).toMatchObject({
      answers: ["open", "No such order."],
      ran: [],
    });
  });

  test("TOOLMOCK_RECORD=all records afresh, and mocks that are loaded later add to that", async () => {
    const run = shop();
    await run("get_order A7", "list_orders");
    vi.stubEnv("TOOLMOCK_RECORD", "all");
    expect((await run("get_order A7")).ran).toEqual(["get_order"]);
    await run("get_order B8");
    vi.stubEnv("TOOLMOCK_RECORD", "none");
    const { answers, ran } = await run("get_order A7", "get_order B8", "list_orders");
    expect([answers, ran]).toEqual([["open", "open", "blocked"], []]);
  });
});

test("in CI nothing goes out, not even to a live origin or from a fork, and no MCP server is started", async () => {
  vi.stubEnv("TOOLMOCK_RECORD", "");
  vi.stubEnv("CI", "true");
  const { url, requests } = await service(() => ({ body: "real" }));
  const folder = folderWith({});
  const mocks = loadMocks([], { recordMissing: join(folder, "set.json"), policies: { [url]: "live" } });
  await expect(mockFetch(mocks.fork())(url)).rejects.toThrow("while CI is set");
  const mcp = [cliPath, "mcp", "--record-missing", "set.json", "--", "./no-such-server"];
  const { status } = spawnSync(process.execPath, mcp, { cwd: folder, input: "" });
  expect([requests, readdirSync(folder), status]).toEqual([[], [], 0]);
});

test("a case that was written by hand is never passed over for a real call", async () => {
  const wipe = { cases: [{ when: { all: true }, respond: { text: "mocked" } }] };
  const folder = folderWith({
    "own.json": { name: "Shop", tools: { wipe } },
    "set.json": { name: "Shop", tools: { purge: wipe } },
  });
  const mocks = loadMocks(join(folder, "own.json"), { recordMissing: join(folder, "set.json") });
  await mocks.fn("press", () => "ok")({});
  const answers = ["wipe", "purge"].map((tool) => mocks.fn(tool, expect.unreachable)({ all: true }));
  expect(await Promise.all(answers)).toEqual(["mocked", "mocked"]);
});

test("where policies name something as live, nothing else is", async () => {
  const recordMissing = join(folderWith({}), "set.json");
  const scenario = join(folderWith({ "s.json": { scenario: "S", policies: { get_a: "live" } } }), "s.json");
  for (const mocks of [
    loadMocks([], { recordMissing, policies: { get_a: "live" } }),
    loadMocks(scenario, { recordMissing }),
  ])
    expect(["get_a", "get_b"].map((tool) => mocks.match(tool).outcome)).toEqual(["live", "blocked"]);
});

test.each([{ status: 503 }, { status: 429 }, { status: 401 }, { code: "ECONNRESET" }])(
  "a failure with %j is not kept, and the retry is",
  async (fields) => {
    const file = join(folderWith({}), "set.json");
    const mocks = loadMocks([], { recordMissing: { file, onWarning() {} } });
    await expect(
      mocks.fn("pay", () => Promise.reject(Object.assign(new Error("down"), fields)))({}),
    ).rejects.toThrow("down");
    expect(existsSync(file)).toBe(false);
    await mocks.fn("pay", () => "paid")({});
    expect(await loadMocks(file).fn("pay")({})).toBe("paid");
  },
);

test.each(["process.kill(process.pid, 'SIGKILL')", "process.exit()", ""])(
  "a thousand quick calls are all there after %j",
  (ending) => {
    const folder = folderWith({});
    const file = join(folder, "set.json");
    const source = `
    import { loadMocks } from "toolmock/node";
    const mocks = loadMocks([], { recordMissing: process.argv[1] });
    for (let n = 0; n < 1000; n++) await mocks.fn(n % 2 ? "next" : "get_job", () => n)({});
    ${ending}`;
    spawnSync(process.execPath, ["--input-type=module", "-e", source, file]);
    // Only a process that is killed may leave calls for the next load to move into the file.
    expect(
      readdirSync(folder).filter((name) => !(ending.includes("KILL") && name.endsWith(".unsaved"))),
    ).toEqual(["set.json"]);
    const mocks = loadMocks(file);
    const answers = Array.from({ length: 1000 }, (_, n) =>
      Number(mocks.call(n % 2 ? "next" : "get_job").response?.body),
    );
    expect([answers, readdirSync(folder)]).toEqual([answers.map((_, n) => n), ["set.json"]]);
  },
  60_000,
);

test("a file that cannot be written is refused at once, or fails verify(), and is left as it is", async () => {
  const folder = folderWith({});
  expect(() => loadMocks([], { recordMissing: join(folder, "typo/set.json") })).toThrow("cannot write");
  expect(() => loadMocks([], { recordMissing: join(folder, "set.yaml") })).toThrow("only JSON files");
  const file = join(folder, "set.json");
  const mocks = loadMocks([], { recordMissing: file });
  writeFileSync(file, "<<<<<<< merge");
  expect(await mocks.fn("get_double", double())({ n: 1 })).toBe(2);
  expect(() => mocks.verify()).toThrow("could not be recorded");
  expect(readFileSync(file, "utf8")).toBe("<<<<<<< merge");
  rmSync(file);
  await mocks.fn("get_double", double())({ n: 2 });
  expect(loadMocks(file).call("get_double", { n: 1 }).outcome).toBe("case");
});
