import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";

test("the trap example shows its four stages", () => {
  const output = execFileSync(process.execPath, [fromRoot("examples/trap/run.js")], { encoding: "utf8" });
  const [, green, reported, checked, fixed] = output.split(/^\d\. /m);
  expect(green).toContain("The agent says: You are booked.");
  expect(green).toContain("Bookings at the service: 0");
  expect(reported).toContain("Level of book: mocked");
  expect(reported).toContain("book was mocked 1 time: the real book never ran");
  expect(checked).toContain("0 of 1 check passed");
  expect(checked).toMatch(/✗ authentication +401 Unauthorized/);
  expect(fixed).toMatch(/✓ effect +the probe found the effect/);
  expect(fixed).toContain("Level of book: effect-confirmed");
  expect(fixed).toContain("Bookings at the service: 1");
});
