// Runs that were never recorded are played against a stand-in service and against its recording. Up to the first call
// that is blocked, the two must answer alike.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createMocks, lint } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { saveRecording } from "toolmock/node";
import { expect, test } from "vitest";
import { folderWith } from "../support/cli.js";
import { seeded } from "../support/random.js";
import { realServer } from "../support/services.js";

/** A REST service with counted ids, filters, embedded children and a delete that takes the children along. */
function blog() {
  const tables = {
    posts: [1, 2, 3].map((id) => ({ id, title: `Post ${id}`, draft: id === 2 })),
    comments: [1, 2, 3].map((id) => ({ id: 10 + id, postId: Math.min(id, 2), text: "Hello" })),
  };
  return (method, { pathname, searchParams }, sent) => {
    const [, table, id] = pathname.split("/");
    const rows = tables[table];
    const fits = (row) => [...searchParams].every(([name, value]) => String(row[name]) === value);
    if (id === undefined && method === "GET") return [200, rows.filter(fits)];
    if (id === undefined) {
      rows.push({ ...sent, id: Math.max(0, ...rows.map((row) => row.id)) + 1 });
      return [201, rows.at(-1)];
    }
    const row = rows.find((other) => other.id === Number(id));
    if (!row) return [404, {}];
    if (method === "PATCH") return [200, Object.assign(row, sent)];
    const isChild = ({ postId }) => table === "posts" && postId === row.id;
    if (method === "GET")
      return [200, searchParams.has("_embed") ? { ...row, comments: tables.comments.filter(isChild) } : row];
    rows.splice(rows.indexOf(row), 1);
    tables.comments = tables.comments.filter((comment) => !isChild(comment));
    return [200, {}];
  };
}

function blogRequest({ pick }) {
  const post = `/posts/${pick([1, 2, 3, 4])}`;
  const comment = `/comments/${pick([11, 12, 13, 14])}`;
  return pick([
    ["GET", post],
    ["GET", post],
    ["GET", `${post}?_embed=comments`],
    ["GET", comment],
    ["GET", pick(["/posts", "/posts?draft=true", "/comments?postId=2"])],
    ["PATCH", post, pick([{ draft: true }, { draft: false }])],
    ["PATCH", comment, { postId: pick([1, 3]) }],
    ["POST", "/posts", { title: pick(["New", "Newer"]) }],
    ["POST", "/comments", { postId: pick([1, 2]), text: "Hi" }],
    ["DELETE", pick([post, comment])],
  ]);
}

/** Functions with a guard, a running total, and tools whose names have no telling verb. */
function shop() {
  const orders = { A7: "open", B8: "open" };
  let isLit = false;
  let total = 0;
  return {
    get_order: ({ id }) => ({ id, status: orders[id] }),
    list_orders: () => Object.keys(orders).filter((id) => orders[id] === "open"),
    cancel_order({ id }) {
      if (orders[id] !== "open") throw new Error("It is not open.");
      orders[id] = "cancelled";
      return "done";
    },
    reopen: ({ id }) => (orders[id] = "open"),
    deposit: ({ cents }) => (total += cents),
    press: () => void (isLit = !isLit),
    get_lamp: () => isLit,
  };
}

function shopCall({ pick }) {
  const order = { id: pick(["A7", "B8"]) };
  return pick([
    ["get_order", order],
    ["get_order", order],
    ["list_orders", {}],
    ["cancel_order", order],
    ["reopen", order],
    ["deposit", { cents: pick([5, 7]) }],
    ["press", {}],
    ["get_lamp", {}],
  ]);
}

/** A recorded run with one call dropped, repeated, moved or added, since those come nearest to a wrong answer. */
function varied(run, random, makeCall) {
  const calls = [...run];
  const at = random.below(calls.length);
  const kind = random.pick(["drop", "repeat", "move", "add"]);
  const call = kind === "add" ? makeCall(random) : calls[at];
  if (kind === "drop" || kind === "move") calls.splice(at, 1);
  if (kind !== "drop") calls.splice(random.below(calls.length + 1), 0, call);
  return calls;
}

/** `play(mocks, calls)` gives each call's answer from a fresh service, with "blocked" for one that is blocked. */
async function check({ seeds, makeCall, play, live }) {
  let answered = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const random = seeded(seed);
    const makeRun = () => Array.from({ length: 2 + random.below(6) }, () => makeCall(random));
    const recorded = Array.from({ length: 8 }, makeRun);
    const sessions = recorded.map(() => createMocks([], live));
    for (const [index, run] of recorded.entries()) await play(sessions[index], run);
    const file = join(folderWith({}), "set.json");
    saveRecording(file, sessions, { onWarning: expect.unreachable });
    const set = readFileSync(file);
    expect(lint(set).filter(({ severity }) => severity !== "info")).toEqual([]);
    const unseen = [makeRun(), makeRun(), ...recorded.map((run) => varied(run, random, makeCall))];
    for (const run of [...recorded, ...unseen]) {
      const real = await play(createMocks([], live), run);
      const replayed = await play(createMocks(set), run);
      const blockedAt = recorded.includes(run) ? -1 : replayed.indexOf("blocked");
      const upTo = blockedAt < 0 ? run.length : blockedAt;
      expect(replayed.slice(0, upTo), `seed ${seed}: ${JSON.stringify(run)}`).toEqual(real.slice(0, upTo));
      if (!recorded.includes(run)) answered += upTo;
    }
  }
  return answered;
}

test("a REST service's recording gives no wrong answer", async () => {
  let answer;
  const { url } = await realServer((request, response, { body }) => {
    const sent = body.length > 0 ? JSON.parse(body) : undefined;
    const [status, json] = answer(request.method, new URL(request.url, "http://blog"), sent);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
  });
  async function play(mocks, calls) {
    answer = blog();
    const answers = [];
    for (const [method, path, json] of calls) {
      const sending = mockFetch(mocks)(url + path, { method, body: JSON.stringify(json) });
      const read = async (response) => `${response.status} ${await response.text()}`;
      answers.push(await sending.then(read, (error) => error.code));
    }
    return answers;
  }
  const live = { policies: { [url]: "live" } };
  expect(await check({ seeds: 10, makeCall: blogRequest, play, live })).toBeGreaterThan(150);
}, 120_000);

test("a recording of functions gives no wrong answer", async () => {
  async function play(mocks, calls) {
    const real = shop();
    const answers = [];
    for (const [tool, args] of calls)
      answers.push(
        await mocks
          .fn(
            tool,
            real[tool],
          )(args)
          .catch((error) => error.code ?? error.message),
      );
    return answers;
  }
  expect(await check({ seeds: 40, makeCall: shopCall, play, live: { policy: "live" } })).toBeGreaterThan(600);
}, 120_000);
