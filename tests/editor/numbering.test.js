import { expect, test } from "vitest";
import { loadTolerant } from "../../pkg/entries/authoring.ts";
import { createMocks, lint } from "../../pkg/entries/index.ts";

const find = { from: "rooms", key: "{{id}}" };
const guard = { from: "rooms", where: { id: "{{id}}", day: "{{day}}" } };
const set = {
  name: "Rooms",
  records: { rooms: { rows: [{ id: "r1", day: "Monday" }] } },
  tools: {
    ask: { cases: [{ label: "case 7", respond: {} }, { respond: {} }] },
    get: {
      cases: [
        { find, respond: {} },
        { find, respond: {} },
      ],
    },
    book: {
      cases: [
        { find: guard, respond: { isError: true } },
        { find, update: { day: "Friday" }, respond: {} },
      ],
    },
  },
};

function messages(diagnostics, mocks) {
  const hidden = diagnostics.filter(({ code }) => code === "unreachable-case").map(({ message }) => message);
  return [...hidden.toSorted(), mocks.match("book", { id: "r1" }).skippedGuard];
}

test.for([
  { who: "the editor", first: 1, load: () => loadTolerant(set) },
  { who: "code", first: 0, load: () => ({ diagnostics: lint(set), mocks: createMocks(set) }) },
])("the engine counts cases from $first for $who, and leaves labels alone", ({ first, load }) => {
  const { diagnostics, mocks } = load();
  expect(messages(diagnostics, mocks.fork())).toEqual([
    expect.stringContaining(`case ${first} takes every row`),
    expect.stringContaining(`case ${first + 1} can never answer: case ${first} ("case 7")`),
    expect.stringContaining(`case ${first} of set "Rooms"`),
  ]);
});
