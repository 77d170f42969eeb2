// Recording only what a file lacks.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { expect, test, vi } from "vitest";
import { folderWith } from "../support/cli.js";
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
