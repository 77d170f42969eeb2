import { Readable } from "node:stream";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { serveMocks } from "toolmock/node";
import { expect, onTestFinished, test } from "vitest";

const URL = "https://clinic.example/bookings";
const clinic = () =>
  createMocks([], { policies: { book: "live" } })
    .on(`GET ${URL}`)
    .reply({ id: "b1" });
const pause = () => new Promise((resolve) => setTimeout(resolve, 5));

async function served(mocks) {
  const server = await serveMocks(mocks);
  onTestFinished(() => server.close());
  return () => fetch(`${server.url}/bookings`).then((response) => response.json());
}

test.each([
  ["the same mocks", (mocks) => () => pause().then(() => mockFetch(mocks)(URL))],
  ["other mocks", () => () => mockFetch(clinic())(URL)],
  ["a mock server", served],
  [
    "mocks, while it streams",
    (mocks) =>
      async function* () {
        yield await pause();
        yield (await mockFetch(mocks)(URL)).status;
      },
  ],
])("a live function that was answered by %s has not really run", async (_name, realOn) => {
  const mocks = clinic();
  const result = await mocks.fn("book", await realOn(mocks))({});
  if (Symbol.asyncIterator in result) await Readable.from(result).toArray();
  expect(mocks.calls[0].live).toMatchObject({ ok: true, mockedInside: true });
  expect(() => mocks.verify({ requireExecuted: ["book"] })).toThrow("A real call is required");
  expect(await mocks.confirm("book", () => true)).toBe(false);
});

test("a mocked call that only overlaps with a live function takes nothing from it", async () => {
  const mocks = clinic();
  await Promise.all([
    mocks.fn("book", () => pause().then(pause))({}),
    pause().then(() => mockFetch(mocks)(URL)),
  ]);
  expect(mocks.report().tools.book.level).toBe("executed");
});
