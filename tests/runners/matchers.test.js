import { createMocks } from "toolmock";
import { mocksPerTest } from "toolmock/vitest";
import { describe, expect, test } from "vitest";

function after(...calls) {
  const mocks = createMocks([], { policy: {}, policies: { refund: "block" } });
  for (const [tool, args] of calls) mocks.call(tool, args);
  return mocks;
}

const trip = () =>
  after(
    ["search", { city: "OSLO", days: "3" }],
    ["search", { city: "Rome", days: 9 }],
    ["book", { id: 7, seat: null }],
  );
const inOslo = [{ arg: "city", op: "is", value: "Oslo" }];

describe("called", () => {
  test("by name, blocked calls included", () => {
    expect(trip()).toHaveCalledTool("book");
    expect(trip()).not.toHaveCalledTool("cancel");
    expect(after(["refund"])).toHaveCalledTool("refund");
  });

  test("conditions forgive and a subset does not, as in a case", () => {
    expect(trip()).toHaveCalledToolWith("search", [...inOslo, { arg: "days", op: "lt", value: 5 }]);
    expect(trip()).not.toHaveCalledToolWith("search", [...inOslo, { arg: "days", op: "gt", value: 5 }]);
    expect(trip()).not.toHaveCalledToolWith("search", { city: "Oslo" });
    expect(trip()).toHaveCalledToolWith("book", { seat: null });
    expect(trip()).not.toHaveCalledToolWith("search", { id: 7 });
  });

  test("big numbers stay exact, and __proto__ is a name", () => {
    const mocks = after(["__proto__", '{"id":9007199254740993}']);
    expect(mocks).toHaveCalledToolWith("__proto__", { id: 9007199254740993n });
    expect(mocks).not.toHaveCalledToolWith("__proto__", { id: 9007199254740992n });
  });

  test("groups and the short form are judged and worded", () => {
    const mocks = after(["fly", { legs: [{ from: "BGO" }, { from: "OSL", seats: 1 }] }]);
    expect(mocks).toHaveCalledToolsInOrder([{ tool: "fly", when: { "legs[1].seats": { lt: 2 } } }]);
    expect(() =>
      expect(mocks).toHaveCalledToolWith("fly", [{ arg: "legs", some: { from: "OSL", seats: { gte: 2 } } }]),
    ).toThrow(
      /with legs some \(from is "OSL" and seats gte 2\)[^]*✗ legs\[1\]\.seats gte 2: the number is too low/,
    );
  });

  test("a failure gives each call's reasons", () => {
    expect(() =>
      expect(trip()).toHaveCalledToolWith("search", [{ arg: "days", op: "eq", value: 4 }]),
    ).toThrow(
      /^Expected a call of "search" with days eq 4\.\n\nIts calls:\n {2}#1 search .*\n +✗ days eq 4: .*\n +expected: eq 4\n +actual: +"3"\n(.*\n)? {2}#2 search/,
    );
    expect(() => expect(trip()).toHaveCalledTool("pay")).toThrow(/never called. These were:\n {2}#1 search/);
    expect(() => expect(after()).toHaveCalledTool("pay")).toThrow("No call reached these mocks");
    expect(() => expect(trip()).not.toHaveCalledTool("book")).toThrow(
      'but found:\n  #3 book {"id":7,"seat":null}',
    );
  });
});

test("n times", () => {
  expect(trip()).toHaveCalledToolTimes("search", 2);
  expect(trip()).toHaveCalledToolTimes("search", 1, inOslo);
  expect(trip()).toHaveCalledToolTimes("pay", 0);
  expect(trip()).not.toHaveCalledToolTimes("search", 1);
  expect(() => expect(trip()).toHaveCalledToolTimes("search", 3)).toThrow(
    'Expected 3 calls of "search", but found 2.',
  );
});

describe("in order", () => {
  test("lets other calls come between, and uses each call once", () => {
    expect(trip()).toHaveCalledToolsInOrder([{ tool: "search", when: inOslo }, "book"]);
    expect(trip()).not.toHaveCalledToolsInOrder(["book", "search"]);
    expect(trip()).not.toHaveCalledToolsInOrder(["book", "book"]);
    expect(trip()).not.toHaveCalledToolsInOrder([{ tool: "search", raw: { matches: "Rome" } }, "search"]);
  });

  test("allows no others when exact", () => {
    expect(trip()).toHaveCalledToolsInOrder(["search", "search", "book"], { exact: true });
    expect(trip()).not.toHaveCalledToolsInOrder(["search", "book"], { exact: true });
    expect(after()).toHaveCalledToolsInOrder([], { exact: true });
    expect(() => expect(trip()).toHaveCalledToolsInOrder(["search", "search"], { exact: true })).toThrow(
      "✗ nothing more: found 1 more call",
    );
  });

  test("shows how far it got", () => {
    expect(() => expect(trip()).toHaveCalledToolsInOrder(["book", "search", "pay"])).toThrow(
      'in this order:\n  ✓ "book": #3\n  ✗ "search": none after #3\n    "pay"\n\nThe calls:\n  #1 search',
    );
  });
});

describe("what would check less than it seems to is refused, under .not too", () => {
  test.each([
    [{ id: expect.any(Number) }, "subset.id is an asymmetric matcher"],
    [expect.objectContaining({}), "subset is an asymmetric matcher"],
    [{ to: [{ city: /Oslo/ }] }, "subset.to.0.city is /Oslo/"],
    [{ id: undefined }, "subset.id is undefined"],
    [{ id: Number.NaN }, "subset.id is NaN"],
    [[{ arg: "id", op: "iss", value: 1 }], 'when/0/op: "iss" is not a comparison. Did you mean "is"?'],
    ["Oslo", "raw/subset"],
    [undefined, "needs a subset"],
  ])("arguments %#", (args, message) => {
    expect(() => expect(trip()).not.toHaveCalledToolWith("book", args)).toThrow(message);
  });

  test("other misuse", () => {
    expect(() => expect(trip()).toHaveCalledTool("book", { id: 8 })).toThrow("Use toHaveCalledToolWith");
    expect(() => expect(trip().calls).not.toHaveCalledTool("book")).toThrow("Expected the mocks");
    expect(() => expect(trip()).not.toHaveCalledTool()).toThrow("the tool's name");
    expect(() => expect(trip()).not.toHaveCalledToolTimes("book")).toThrow("whole number");
    expect(() => expect(trip()).toHaveCalledToolsInOrder([])).toThrow("needs a list");
    expect(() => expect(trip()).toHaveCalledToolsInOrder([{ tool: "book", args: {} }])).toThrow(
      'no option "args"',
    );
    expect(() => mocksPerTest(trip(), { verify: { allowEmpty: true } })).toThrow('no option "allowEmpty"');
  });

  test("comparisons in a subset, unless a call has an object there", () => {
    const mocks = after(["find", { days: 3, parcel: { kg: 2 }, filter: { gt: 1 } }]);
    for (const [subset, path] of [
      [{ days: { gt: 1 } }, "days"],
      [{ parcel: { kg: { not: 2, matchCase: true } } }, "parcel.kg"],
    ]) {
      expect(() => expect(mocks).not.toHaveCalledToolWith("find", subset)).toThrow(
        `${path} holds only names`,
      );
      expect(() => expect(mocks).toHaveCalledToolTimes("find", 0, subset)).toThrow(
        `${path} holds only names`,
      );
    }
    expect(mocks).toHaveCalledToolWith("find", { filter: { gt: 1 } });
    expect(mocks).not.toHaveCalledToolWith("find", { filter: { gt: 0 } });
    expect(mocks).not.toHaveCalledToolWith("find", { days: { gt: 1, unit: "day" } });
  });
});

test("a matcher reads the parts of a request, and no credential reaches the journal or a message", () => {
  const mocks = createMocks({ name: "Web", tools: { put: { request: "PUT /items/{id}", otherwise: {} } } });
  const headers = { authorization: "Bearer made-up-secret-1", "Idempotency-Key": "K1" };
  mocks.callRequest({ method: "PUT", url: "/items/7?id=8", headers, body: { id: 9 } });
  expect(mocks).toHaveCalledToolWith("put", { $path: { id: "7" }, "$query.id": "8", $body: { id: 9 } });
  expect(mocks).toHaveCalledToolWith("put", { $headers: headers });
  expect(mocks).toHaveCalledToolWith("put", [{ arg: "$headers.authorization", op: "isPresent" }]);
  expect(mocks).toHaveCalledToolsInOrder([{ tool: "put", when: { "$headers.idempotency-key": "K1" } }]);
  expect(mocks).not.toHaveCalledToolWith("put", { "$headers.idempotency-key": "k1" });
  expect(mocks).not.toHaveCalledToolWith("put", { $headers: { "if-match": "1" } });
  expect(() => expect(mocks).toHaveCalledToolWith("put", { "$headers.idempotency-key": "K2" })).toThrow("K1");
  for (const wrong of [
    { "$headers.authorization": "Bearer made-up-secret-2" },
    { $headers: { authorization: "Bearer made-up-secret-2" } },
    [{ arg: "$headers", op: "contains", value: "nothing" }],
  ]) {
    const failing = () => expect(mocks).toHaveCalledToolWith("put", wrong);
    expect(failing).toThrow("Expected a call");
    expect(failing).not.toThrow("made-up-secret");
  }
  expect(JSON.stringify([mocks.calls, mocks.timeline(), mocks.report()])).not.toContain("made-up-secret");
});

test("a journal that dropped calls gives only the verdicts that they could not change", () => {
  const mocks = after(["book"]);
  for (let n = 0; n < 100_000; n++) mocks.call("poll");
  expect(mocks).toHaveCalledTool("poll");
  expect(mocks).not.toHaveCalledToolTimes("poll", 3);
  expect(mocks).toHaveCalledToolsInOrder(["poll", "poll"]);
  expect(mocks).not.toHaveCalledToolsInOrder(["poll"], { exact: true });
  expect(() => expect(mocks).toHaveCalledTool("book")).toThrow("dropped the oldest 50,000 of 100,001 calls");
  expect(() => expect(mocks).not.toHaveCalledTool("book")).toThrow("cannot be judged");
  expect(() => expect(mocks).toHaveCalledToolTimes("book", 0)).toThrow("cannot be judged");
  expect(() => expect(mocks).toHaveCalledToolTimes("poll", mocks.calls.length)).toThrow("cannot be judged");
  expect(() => expect(mocks).not.toHaveCalledToolTimes("poll", 100_000)).toThrow("cannot be judged");
  expect(() => expect(mocks).not.toHaveCalledToolsInOrder(["book", "poll"])).toThrow("cannot be judged");
});

const neverCalled = [
  ["toHaveCalledTool", (mocks, tool) => expect(mocks).not.toHaveCalledTool(tool)],
  ["toHaveCalledToolWith", (mocks, tool) => expect(mocks).not.toHaveCalledToolWith(tool, { id: 1 })],
  ["toHaveCalledToolTimes", (mocks, tool) => expect(mocks).toHaveCalledToolTimes(tool, 0)],
  ["toHaveCalledToolsInOrder", (mocks, tool) => expect(mocks).not.toHaveCalledToolsInOrder([{ tool }])],
];

describe.each(neverCalled)("%s and a name that nothing has", (_name, expectNever) => {
  test("is an error when it is near one that was called", () => {
    for (const tool of ["serach", "Search"])
      expect(() => expectNever(trip(), tool)).toThrow('Did you mean "search"?');
    expectNever(trip(), "cancel");
  });

  test("is an error when there are definitions, unless a set or a policy has it", () => {
    const tools = [{ name: "wipe", parameters: { type: "object" } }];
    const mocks = createMocks([], { tools });
    expect(() => expectNever(mocks, "cancel")).toThrow('has the tool "cancel"');
    expectNever(mocks, "wipe");
    expectNever(mocks.fork({ policies: { cancel: "block" } }), "cancel");
    expectNever(mocks.fork({ sets: [{ name: "Own", tools: { cancel: { otherwise: {} } } }] }), "cancel");
  });
});

describe("a failure shows no credential", () => {
  const [sent, wanted, short] = ["sent9f8e7d6c5b4a3210", "want1a2b3c4d5e6f7890", "k3yz"];
  function leaky() {
    const mocks = createMocks(
      { name: "Sky", tools: { sky: { request: "GET https://sky.example/now", otherwise: {} } } },
      { policy: {} },
    );
    mocks.call("note", { text: `use ${sent}` });
    mocks.call("search", { city: "Bergen", api_key: sent, login: { password: short }, note: `key ${sent}` });
    mocks.callRequest({ method: "GET", url: `https://sky.example/now?city=Bergen&key=${short}` });
    mocks.callRequest({ method: "GET", url: `https://other.example/${sent}/x` });
    return mocks;
  }
  const is = (arg, value) => [{ arg, op: "is", value }];

  test.each(
    Object.entries({
      "another tool": (mocks) => mocks.toHaveCalledTool("book"),
      "a negated name": (mocks) => mocks.not.toHaveCalledTool("search"),
      "another argument": (mocks) => mocks.toHaveCalledToolWith("search", { city: "Oslo", note: "" }),
      "a subset of credentials": (mocks) =>
        mocks.toHaveCalledToolWith("search", { api_key: wanted, login: { password: "x" } }),
      "a negated subset": (mocks) =>
        mocks.not.toHaveCalledToolWith("search", { api_key: sent, note: `key ${sent}` }),
      "a condition on one": (mocks) =>
        mocks.toHaveCalledToolWith("search", [...is("api_key", wanted), ...is("login.password", "x")]),
      "a negated condition": (mocks) => mocks.not.toHaveCalledToolWith("search", is("login.password", short)),
      "a key in a query": (mocks) => mocks.toHaveCalledToolWith("sky", { city: "Oslo", key: "x" }),
      "a negated key in a query": (mocks) => mocks.not.toHaveCalledToolWith("sky", { key: short }),
      "a count": (mocks) => mocks.toHaveCalledToolTimes("search", 2, { api_key: sent }),
      "a negated count": (mocks) => mocks.not.toHaveCalledToolTimes("search", 1),
      "an order": (mocks) =>
        mocks.toHaveCalledToolsInOrder([{ tool: "search", raw: { equals: { api_key: wanted } } }]),
      "a negated order": (mocks) => mocks.not.toHaveCalledToolsInOrder(["note", "search"]),
    }),
  )("%s", async (_name, assert) => {
    const error = await (async () => assert(expect(leaky())))().catch((thrown) => thrown);
    const printed = JSON.stringify([error.message, error.actual, error.expected, error.cause]);
    expect(printed).toContain("Bergen");
    for (const secret of [sent, wanted, short]) expect(printed).not.toContain(secret);
  });
});
