import { createMocks } from "toolmock";
import { expect, test } from "vitest";

test("a recording that is too large for a set loses its largest cases, and says so", async () => {
  const mocks = createMocks([], { policy: "live" });
  for (let n = 0; n < 5; n++) await mocks.fn("large", () => " ".repeat(14e6))({ n });
  await mocks.fn("small", () => "kept")({});
  const warnings = [];
  const { tools } = mocks.recording({ onWarning: (message) => warnings.push(message) });
  expect([tools.large.cases.length, tools.small.cases.length]).toEqual([4, 1]);
  expect(warnings).toEqual([expect.stringContaining("64 MiB")]);
}, 120_000);
