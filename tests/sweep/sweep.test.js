import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { checkExecution, createMocks, sweepFaults } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { mcpTransport } from "toolmock/mcp";
import { describe, expect, test, vi } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { changedTo, counterSet } from "../functions/support.js";
import { closedLater, realServer } from "../support/services.js";
import { waysIn } from "../transports/ways-in.js";

const base = createMocks(counterSet());
const tried = (call) => call.catch((error) => error);
const once = (mocks) => tried(mocks.fn("double")({}));
const retrying = (mocks) =>
  mocks
    .fn("double")({})
    .catch(() => mocks.fn("double")({}));
const grid = ({ runs }) => runs.map(({ tool, nth, fault, outcome }) => `${tool} ${nth} ${fault} ${outcome}`);

test("the example books twice before its fix, and prints what its README and the manual show", () => {
  const { stdout, status } = spawnSync(process.execPath, [fromRoot("examples/booking-agent/run.js")], {
    encoding: "utf8",
  });
  expect(status).toBe(0);
  const [, before, after] = stdout.split(/^== .* ==\n/m);
  expect(before).toMatch(/1 of 9 runs failed.*book #1, lostReply: created bookings b1, created bookings b2/s);
  expect(after).toMatch(/^Fault sweep: 0 of 9 runs failed[^*]*$/);
  expect(readFileSync(fromRoot("examples/booking-agent/README.md"), "utf8")).toContain(stdout.trim());
  expect(readFileSync(fromRoot("docs/sweep.md"), "utf8")).toContain(before.trim());
});

test("each call gets each fault ahead of any stub, and only a write loses its reply", async () => {
  const met = [];
  const onProgress = vi.fn();
  const sweep = await sweepFaults(
    base,
    async (mocks) => {
      mocks.on("ping").reply({ up: true });
      await tried(mocks.fn("ping")({}));
      const result = await tried(mocks.fn("ping")({}));
      met.push(result.code ?? result.message ?? result);
      await tried(mocks.fn("set")({ n: 5 }));
    },
    { onProgress },
  );
  const usual = ["error", "timeout", "reset", "malformed"];
  const calls = { "ping 1": usual, "ping 2": usual, "set 1": [...usual, "lostReply"] };
  expect(grid(sweep)).toEqual(
    Object.entries(calls).flatMap(([call, faults]) => faults.map((fault) => `${call} ${fault} passed`)),
  );
  expect(met.slice(5, 9)).toEqual(["The service is unavailable.", "ETIMEDOUT", "ECONNRESET", '{"up"\uFFFD']);
  expect(sweep.runs.slice(8).map(({ changes }) => changes)).toEqual([[], [], [], [], changedTo(5)]);
  expect(sweep.text).toMatch(/set #1 +(passed\* +){4}passed$/m);
  expect(onProgress).toHaveBeenLastCalledWith({ run: sweep.runs[12], done: 13, total: 13 });
  expect([sweep.ok, base.calls, base.changes()]).toEqual([true, [], []]);
});

test("a failed run rejects with the grid, or with throw: false resolves", async () => {
  const doublesOnce = async (mocks) => (await retrying(mocks), expect(mocks.changes()).toEqual(changedTo(2)));
  const options = { faults: ["reset", "lostReply"] };
  const sweep = await sweepFaults(base, doublesOnce, { ...options, throw: false });
  expect(sweep).toMatchObject({
    ok: false,
    runs: [{ outcome: "passed" }, { outcome: "failed", changes: changedTo(4) }],
  });
  expect(sweep.text).toMatch(/passed +FAILED\*.*updated counters c, with other values/s);
  await expect(sweepFaults(base, doublesOnce, options)).rejects.toMatchObject({
    code: "sweep",
    message: sweep.text,
    cause: { name: "AssertionError" },
  });
});

test("the clean run's own failure is thrown as it is", async () => {
  await expect(sweepFaults(base, () => JSON.parse("{"), { throw: false })).rejects.toThrow(SyntaxError);
  await expect(sweepFaults(base, () => {})).rejects.toThrow("No call reached");
});

test("each run ends with verify()", async () => {
  const escalating = (mocks) =>
    mocks
      .fn("double")({})
      .catch(() => tried(mocks.fn("escalate")({ password: "hunter2hunter2" })));
  const sweep = await sweepFaults(base, escalating, { faults: ["error"], throw: false });
  expect(sweep.text).toContain('"escalate" is blocked');
  expect(sweep.text).not.toContain("hunter2");
  expect(
    (await sweepFaults(base, escalating, { faults: ["error"], verify: { allow: { blocked: true } } })).ok,
  ).toBe(true);
});

test("a sweep in which no fault was reached proves nothing", async () => {
  let runs = 0;
  const wandering = (mocks) => mocks.fn(runs++ === 0 ? "double" : "set")({ n: 2 });
  const sweep = await sweepFaults(base, wandering, { faults: ["error"], throw: false });
  expect([sweep.ok, grid(sweep)]).toEqual([false, ["double 1 error notReached"]]);
  await expect(sweepFaults(base, once, { faults: [] })).rejects.toThrow("no fault was reached");
});

test("nothing goes live: by a policy, a fork's policy or an execution check", async () => {
  const real = vi.fn();
  const live = createMocks(counterSet(), { policy: "live" });
  const pay = (mocks) => tried(mocks.fn("pay", real)({}));
  async function paying(mocks) {
    await Promise.all([once(mocks), pay(mocks), pay(mocks.fork({ policies: { pay: "live" } }))]);
    await checkExecution(mocks, [{ tool: "pay", run: () => pay(mocks) }], { allowWrites: ["pay"] });
  }
  await sweepFaults(live, paying, { faults: ["error"], verify: { allow: { blocked: ["pay"] } } });
  expect(real).not.toHaveBeenCalled();
});

test("an origin's policy is blocked too, and passThrough stays open", async () => {
  const [service, model] = [await realServer(), await realServer()];
  async function asking(mocks) {
    const fetch = mockFetch(mocks, { passThrough: [model.url] });
    await Promise.all([once(mocks), tried(fetch(service.url, { method: "POST" })), fetch(model.url)]);
  }
  const live = createMocks(counterSet(), { policies: { [service.url]: "live" } });
  await sweepFaults(live, asking, { faults: ["error"], verify: { allow: { blocked: true } } });
  expect([service.seen.length, model.seen.length]).toEqual([0, 2]);
});

test("tools, faults of one's own and concurrency", async () => {
  let [running, most] = [0, 0];
  async function both(mocks) {
    most = Math.max(most, ++running);
    await tried(mocks.fn("set")({ n: 2 }));
    await once(mocks);
    await new Promise(setImmediate);
    running--;
  }
  const faults = { a: { isError: true }, b: { fault: "throw" }, c: { isError: true, applied: true } };
  const sweep = await sweepFaults(base, both, { tools: ["double"], faults, concurrency: 2 });
  expect([grid(sweep), most]).toEqual([["a", "b", "c"].map((fault) => `double 1 ${fault} passed`), 2]);
});

test.for([
  [{ tools: ["doubel"] }, 'Did you mean "double"'],
  [{ faults: ["slow"] }, "lostReply"],
  [{ faults: { odd: { txt: "" } } }, "txt"],
  [{ concurrency: 0 }, "concurrency"],
  [{ verify: { strict: true } }, "strict"],
  [{ fault: ["reset"] }, "no option"],
])("%j is refused", async ([options, cause]) => {
  await expect(sweepFaults(base, once, options)).rejects.toThrow(cause);
});

describe("every fault reaches the client as a failure", () => {
  const sweeping = async (mocks, call) => {
    const met = [];
    const { runs } = await sweepFaults(
      mocks,
      async (fork) => void met.push(await call(fork).catch(() => "failed")),
    );
    return [met, runs.map(({ changes }) => changes.length)];
  };
  const due = [
    [{ id: "c", n: 2 }, ...Array(5).fill("failed")],
    [0, 0, 0, 0, 1],
  ];

  test.for(waysIn.filter(([name]) => name !== "MSW"))("%s", async ([, open]) => {
    const call = async (mocks) =>
      (await (await open(mocks))("https://count.example/double", { method: "POST" })).json();
    expect(await sweeping(createMocks(counterSet(true)), call)).toEqual(due);
  });

  test("MCP", async () => {
    async function call(mocks) {
      const client = closedLater(new Client({ name: "test", version: "1" }));
      await client.connect(mcpTransport(mocks, { onWarning() {} }));
      return JSON.parse((await client.callTool({ name: "double" })).content[0].text);
    }
    expect(await sweeping(base, call)).toEqual(due);
  });
});

test("a live tool that is bound to the swept mocks is blocked, and fails the sweep", async () => {
  const mocks = createMocks(counterSet(), { policies: { mail: "live" } });
  const real = vi.fn();
  const mail = mocks.fn("mail", real);
  const sweep = sweepFaults(mocks, (fork) => Promise.all([once(fork), tried(mail({}))]));
  await expect(sweep).rejects.toThrow(/"mail" is blocked.*bound to the mocks that are swept/);
  expect(real).not.toHaveBeenCalled();
  await mail({});
  expect(real).toHaveBeenCalledOnce();
});

describe("what differs", () => {
  const set = {
    name: "Mail",
    records: { messages: {}, drafts: { rows: [{ id: "d", text: "" }] } },
    tools: {
      look: { otherwise: { text: "ok" } },
      send: {
        cases: [
          {
            find: { from: "drafts", key: "d" },
            update: { text: "{{text}}" },
            create: { in: "messages", key: "m{{$n}}", row: { to: "{{to}}", parts: [{ text: "{{text}}" }] } },
            respond: {},
          },
        ],
      },
    },
  };
  const sweep = (after, ignore) =>
    sweepFaults(
      createMocks(set),
      async (mocks) => {
        const failed = (await tried(mocks.fn("look")({}))) !== "ok";
        await mocks.fn("send")({ to: "ann", text: "Done.", ...(failed && after) });
      },
      { tools: ["look"], faults: ["reset"], ignore },
    );

  test.each([
    [{ text: "Sorry." }, undefined, true],
    [{ text: "Sorry." }, ["text"], false],
    [{ text: "Sorry." }, ["messages.parts.text"], true],
    [{ text: "Sorry." }, ["messages.parts.text", "drafts"], false],
    [{ text: "Sorry." }, ["ext"], true],
    [{ text: "Sorry.", to: "bob" }, ["text"], true],
  ])("%j, ignoring %j: %s", async (after, ignore, differs) => {
    const { runs, text } = await sweep(after, ignore);
    expect([runs[0].differs, text.includes("passed*")]).toEqual([differs, differs]);
  });
});

test("one call of each run gets the fault, on whichever fork and across a reset", async () => {
  const met = [];
  const sweep = await sweepFaults(
    createMocks().on("pay").reply("paid"),
    async (mocks) => {
      const pay = async (on) => ((await tried(on.fn("pay")({}))) === "paid" ? "." : "x");
      const results = [await pay(mocks), await pay(mocks.fork()), await pay(mocks.fork({ policy: "block" }))];
      mocks.reset();
      met.push([...results, await pay(mocks)].join(""));
    },
    { faults: ["reset"] },
  );
  expect(met).toEqual(["....", "x...", ".x..", "..x.", "...x"]);
  expect(sweep.runs.map(({ outcome }) => outcome)).toEqual(Array(4).fill("passed"));
});

test("every run is in the step that the mocks were in", async () => {
  const says = (text) => ({ name: text, tools: { look: { otherwise: { text } } } });
  const mocks = createMocks(says("usual"), { steps: { late: [says("late")] } });
  mocks.step("late");
  const seen = new Set();
  const look = (fork) => tried(fork.fn("look")({}));
  await sweepFaults(
    mocks,
    async (fork) => seen.add([await look(fork), await look(fork)].find((one) => typeof one === "string")),
    { faults: ["reset"] },
  );
  expect([...seen]).toEqual(["late"]);
});

test("a run that fails shows its timeline, also when it is the run with no fault", async () => {
  const failing = async (mocks) => {
    await mocks.fn("set")({ n: 5 });
    throw new Error("Not good.");
  };
  await expect(sweepFaults(base, failing)).rejects.toThrow(/^Not good\.\n\nWhat the agent did:\n +1 +set /);
  const { text, runs } = await sweepFaults(base, (mocks) => mocks.fn("set")({ n: 5 }), {
    faults: ["lostReply"],
    throw: false,
  });
  expect(runs[0].timeline.text).toMatch(/set .* reset, applied +the sweep's fault/);
  expect(text).toContain("reset, applied");
});
