// Recording only what a file lacks.

import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { expect, test, vi } from "vitest";
import { folderWith, startCommand } from "../support/cli.js";
import { service } from "../support/services.js";

const double = () => vi.fn(({ n }) => n * 2);

test("the first run makes the file, and the second calls the real tool only for what is new", async () => {
  const file = join(folderWith({}), "sums.json");
  const real = double();
  await loadMocks([], { recordMissing: file }).fn("double", real)({ n: 1 });
  const again = loadMocks([], { recordMissing: file }).fn("double", real);
  expect([await again({ n: 1 }), await again({ n: 2 })]).toEqual([2, 4]);
  expect(real.mock.calls.map(([{ n }]) => n)).toEqual([1, 2]);
  expect(loadMocks(file).call("double", { n: 2 })).toMatchObject({ set: "sums", response: { body: "4" } });
});

test("all that the file had stays byte for byte, and its limits and names to remove hold", async () => {
  const lines = [
    "\uFEFF{",
    '\t"name": "Mine", "meta": {"redact": ["badge"]}, "limits": {"cases": 1},',
    '\t"tools": {"double": {"cases": [',
    '\t\t{"raw": {"equals": {"n": 1.0}},   "respond": {"text": "by hand"}}',
    "\t]}}",
    "}",
  ];
  const file = join(folderWith({ "set.json": lines.join("\r\n") }), "set.json");
  const mocks = loadMocks(file, { recordMissing: { file, onRedact() {} } });
  expect(await mocks.fn("double", double())({ n: 1 })).toBe("by hand");
  await mocks.fn("double", double())({ n: 2 });
  await mocks.fn("me", () => ({ badge: "B-0042" }))();

  const text = readFileSync(file, "utf8");
  expect(text.startsWith(lines.slice(0, 4).join("\r\n").replace('"cases": 1', '"cases": 2'))).toBe(true);
  expect(text).not.toMatch(/B-0042|[^\r]\n/);
  expect([
    loadMocks(file).call("double", { n: 2 }).response.body,
    loadMocks(file).call("me").outcome,
  ]).toEqual(["4", "case"]);
});

test("forks, and other mocks on the same file, each add their calls", async () => {
  const file = join(folderWith({}), "set.json");
  const [one, other] = [0, 1].map(() => loadMocks([], { recordMissing: file }));
  for (const [n, mocks] of [one.fork(), other, one, one.fork().fork()].entries())
    await mocks.fn("double", double())({ n });
  expect([0, 1, 2, 3].map((n) => loadMocks(file).call("double", { n }).response?.body)).toEqual([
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
  expect(warnings).toEqual([expect.stringContaining("an earlier run got other results")]);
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
  const calls = [["get_lamp"], ["get_lamp"], ["press"], ["get_lamp"], ["get_lamp", { room: "hall" }]];
  expect(calls.map((call) => replay.call(...call).response.body)).toEqual(["off", "off", "ok", "on", "red"]);
});

test("the refusal of a replayed, redacted credential is not recorded", async () => {
  const { url } = await service(({ method }) =>
    method === "POST" ? { body: { access_token: "t0ps3cr3t-t0k3n" } } : { status: 401, body: {} },
  );
  const [file, warnings] = [join(folderWith({}), "set.json"), []];
  const recordMissing = { file, onRedact() {}, onWarning: (message) => warnings.push(message) };
  const open = () => mockFetch(loadMocks([], { recordMissing, policies: { [url]: "live" } }));
  await open()(`${url}/login`, { method: "POST" });
  const fetch = open();
  const { access_token } = await (await fetch(`${url}/login`, { method: "POST" })).json();
  await fetch(`${url}/me`, { headers: { authorization: `Bearer ${access_token}` } });
  expect(Object.keys(JSON.parse(readFileSync(file)).tools)).toEqual([`POST ${url}/login`]);
  expect(warnings.at(-1)).toContain("it sent REDACTED");
});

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

test("it warns where the real service and the file have seen different writes, and adds no second case for a call", async () => {
  const cancel = { raw: { equals: {} }, respond: {}, times: 1 };
  const file = join(
    folderWith({ "set.json": { name: "Shop", tools: { cancel: { cases: [cancel] } } } }),
    "set.json",
  );
  const warnings = [];
  const mocks = loadMocks([], { recordMissing: { file, onWarning: (message) => warnings.push(message) } });
  for (const tool of ["cancel", "get_order", "cancel"]) await mocks.fn(tool, () => "real")({});
  expect(warnings).toEqual([
    expect.stringContaining('"get_order" was live after "cancel" was replayed'),
    expect.stringContaining("has that call already"),
  ]);
  expect(JSON.parse(readFileSync(file)).tools.cancel.cases).toEqual([cancel]);
});

test("a file that cannot be written is refused at once, or fails verify(), and is left as it is", async () => {
  const folder = folderWith({});
  expect(() => loadMocks([], { recordMissing: join(folder, "typo/set.json") })).toThrow("cannot write");
  expect(() => loadMocks([], { recordMissing: join(folder, "set.yaml") })).toThrow("only JSON files");
  const file = join(folder, "set.json");
  const mocks = loadMocks([], { recordMissing: file });
  writeFileSync(file, "<<<<<<< merge");
  expect(await mocks.fn("double", double())({ n: 1 })).toBe(2);
  expect(() => mocks.verify()).toThrow("could not be recorded");
  expect(readFileSync(file, "utf8")).toBe("<<<<<<< merge");
  rmSync(file);
  await mocks.fn("double", double())({ n: 2 });
  expect(loadMocks(file).call("double", { n: 1 }).outcome).toBe("case");
});
