import { createMocks, lint } from "toolmock";
import { expect, test } from "vitest";

const row = { id: 1, title: "Paint", owner: "ann", place: { room: "A", shelf: "1" } };
const setWith = (update) => ({
  name: "Tasks",
  records: { tasks: { rows: [row] } },
  tools: { edit: { cases: [{ find: { from: "tasks", key: 1 }, update, respond: {} }] } },
});

function after(update, args) {
  const mocks = createMocks(setWith(update));
  mocks.call("edit", args);
  return mocks.records.get("tasks", 1);
}

test('under "...", an argument that is null is stored, and one that is missing is not', () => {
  const fields = { title: "{{title}}", owner: "{{owner}}" };
  expect(after({ "...": fields }, { owner: null })).toEqual({ ...row, owner: null });
  expect(after(fields, { owner: null })).toEqual(row);
});

test("a merge patch merges objects, removes nulls and leaves the key", () => {
  const patch = { id: 7, owner: null, place: { shelf: "2" } };
  const merged = { id: 1, title: "Paint", place: { room: "A", shelf: "2" } };
  expect(after({ "...merge": "{{$args}}" }, patch)).toEqual(merged);
  expect(
    after({ "...merge": { owner: "{{owner}}", place: "{{place}}", title: "{{title}}" } }, patch),
  ).toEqual(merged);
});

test("a case whose JSON Patch cannot be applied is passed over, and the explanation says so", () => {
  const mocks = createMocks(setWith({ "...patch": "{{steps}}" }));
  expect(mocks.explain("edit", { steps: [{ op: "remove", path: "/none" }] }).text).toContain(
    '"...patch" needs a JSON Patch that can be applied to the row',
  );
});

test.for(["...merge", "...patch"])("%s refuses text that is not one placeholder", (key) => {
  expect(lint(setWith({ [key]: "a {{b}}" }))).toMatchObject([{ severity: "error", code: "bad-value" }]);
});
