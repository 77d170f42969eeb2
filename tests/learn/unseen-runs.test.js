// Runs that were never recorded are played against each stand-in and against the set that was learned from it.

import { createMocks, lint } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { expect, onTestFinished, test } from "vitest";
import { record, save, score } from "./play.js";
import { blog, helpDesk, library, notebook, payments, shop } from "./stand-ins.js";

test.for([
  ["json-server", blog, 25],
  ["envelopes, cursors and guards over HTTP", payments, 20],
  ["partial lists and plain text over MCP", helpDesk, 8],
  ["random ids and real times", notebook, 27],
  ["slugs, numbered pages and loans that change their book", library, 1],
  ["computed fields and side effects", shop, 1],
])(
  "%s: recorded runs replay, and no new run gets a wrong answer",
  { timeout: 180_000 },
  async ([, start, leastWhole]) => {
    const service = await start();
    onTestFinished(() => service.close?.());
    const { set, summary } = save(await record(service, 20, 1));
    expect(lint(set).filter(({ severity }) => severity !== "info")).toEqual([]);
    expect(summary.score.right + summary.score.blocked + summary.score.wrong).toBe(20);
    expect(await score(service, set, 20, 1, 0)).toEqual({ whole: 20, blocked: [], wrong: [] });
    const { whole, wrong } = await score(service, set, 30, 1);
    expect(wrong).toEqual([]);
    expect(whole).toBeGreaterThanOrEqual(leastWhole);
  },
);

test("an exact read does not answer after a write whose result names its row", async () => {
  const service = await library();
  onTestFinished(() => service.close());
  const { set } = save(await record(service, 20, 13));
  expect((await score(service, set, 100, 13)).wrong).toEqual([]);

  // Nor does it answer once any write has left its table unknown.
  const isBlocked = [];
  for (const setState of [{ other: true }, { "unknown books": true }]) {
    const mocks = createMocks([
      set,
      { name: "Marks", tools: { mark: { cases: [{ setState, respond: { text: "ok" } }] } } },
    ]);
    mocks.call("mark", {});
    await mockFetch(mocks)(`${service.url}/api/books/emma`).catch(() => {});
    isBlocked.push(mocks.calls.at(-1).decision.outcome === "blocked");
  }
  expect(isBlocked).toEqual([false, true]);
}, 180_000);
