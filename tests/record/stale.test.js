import { lint } from "toolmock";
import { afterEach, expect, test, vi } from "vitest";
import { toolmock } from "../support/cli.js";

const recordedAt = (...times) => ({
  name: "Recorded",
  tools: {
    get: {
      cases: times.map((at, n) => ({ raw: { equals: { n } }, respond: { isError: true }, recorded: { at } })),
    },
  },
});

afterEach(() => vi.useRealTimers());

test("warns once for a tool, at its oldest case, and only when given an age", () => {
  vi.useFakeTimers({ now: new Date("2025-03-31T12:00:00Z") });
  const set = recordedAt(
    "2025-03-01T11:59:59Z",
    "2025-01-01",
    "2025-03-01T12:00:00Z",
    undefined,
    "2030-01-01",
  );
  expect(lint(set)).toEqual([]);
  expect(lint(set, { maxAgeDays: 90 })).toEqual([]);
  expect(lint(set, { maxAgeDays: 30 })).toMatchObject([
    {
      severity: "warning",
      code: "stale-recording",
      pointer: "/tools/get/cases/1/recorded/at",
      message: 'this case of "get" was recorded 89 days ago, past the limit of 30 days, like 1 other',
    },
  ]);
});

test.each([-1, 1.5, "30", NaN])("an age of %s is reported, not thrown", (maxAgeDays) => {
  expect(lint(recordedAt(), { maxAgeDays })).toMatchObject([{ severity: "error", pointer: "/maxAgeDays" }]);
});

test("toolmock lint --max-age names the line, and fails with --strict", () => {
  const files = { "set.json": recordedAt("2020-01-01") };
  const { status, stdout } = toolmock(["lint", "set.json", "--max-age", "30", "--strict"], { files });
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/^set\.json:16:\d+: warning: .*\[stale-recording\]/),
  ]);
  expect(toolmock(["lint", "set.json", "--max-age", "30d"], { files }).status).toBe(2);
});
