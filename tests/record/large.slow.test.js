import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { chat, imported } from "./support.js";

test("a recording that is too large for a set loses its largest cases, and says so", async () => {
  const mocks = createMocks([], { policy: "live" });
  for (let n = 0; n < 5; n++) await mocks.fn("large", () => " ".repeat(14e6))({ n });
  await mocks.fn("small", () => "kept")({});
  const warnings = [];
  const { tools } = mocks.recording({ onWarning: (message) => warnings.push(message) });
  expect([tools.large.cases.length, tools.small.cases.length]).toEqual([4, 1]);
  expect(warnings).toEqual([expect.stringContaining("64 MiB")]);
}, 120_000);

test("long runs of anything are scanned for credentials without a stall or an overflow", () => {
  for (const unit of [
    "a",
    "token=",
    "://",
    "a:",
    "<a>",
    "eyJ",
    "Bearer ",
    "\\",
    " ",
    '"token":"',
    "sk-",
    "cookie: ",
    "<token>",
    ' name="a">x',
    "\ncontent-disposition: a; name=a",
  ]) {
    expect(imported(chat(["get", {}, unit.repeat(200_000)])).body("get").length).toBeGreaterThan(0);
  }
}, 120_000);
