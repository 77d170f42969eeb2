import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";
import { realServer } from "../support/services.js";
import { waysIn } from "./ways-in.js";

const SEEDS = 4;
const CALLS = 25;
const TOOLS = ["alpha", "bravo", "charlie", "delta"];
const POLICIES = ["live", "block", { text: "by policy" }];
const RESPONSES = [{ text: "mocked" }, { isError: true, status: 500 }, { fault: "malformed", text: "{}" }];

/** Each has its call's mark in it, by which the real service's requests are told apart. */
const ARGUMENTS = [
  (mark) => `{"mark":"${mark}","size":1}`,
  (mark) => `{"mark":"${mark}","size":2}`,
  (mark) => `{"mark":"${mark}","size":"not a number"}`,
  (mark) => `{"mark":"${mark}","size":1e999}`,
  (mark) => `{"mark":"${mark}","__proto__":{"size":1},"text":"\\ud800\\u001b"}`,
  (mark) => `{"mark":"${mark}","size":`,
  (mark) => `["${mark}"]`,
  (mark) => `{"mark":"${mark}","deep":${"[".repeat(200)}${"]".repeat(200)}}`,
];

function generatedMocks(random, origin) {
  const when = [{ arg: "size", op: "eq", value: 1 }];
  const mockOf = (tool) => ({
    request: `POST ${origin}/${tool}`,
    cases: random.times(1, () => ({ when, respond: random.pick(RESPONSES) })),
  });
  const set = { name: "Generated", tools: Object.fromEntries(TOOLS.map((tool) => [tool, mockOf(tool)])) };
  const parameters = { type: "object", properties: { size: { type: "number" } } };
  const policy = random.pick(POLICIES);
  const policies = { alpha: "live", bravo: "block", charlie: random.pick(POLICIES) };
  const tools = random.chance(0.5) ? TOOLS.map((name) => ({ name, parameters })) : undefined;
  return {
    mocks: createMocks(set, { policy, policies, tools }),
    policyOf: (tool) => policies[tool] ?? policy,
  };
}

const runs = Object.keys(waysIn).flatMap((way) =>
  Array.from({ length: SEEDS }, (_, seed) => [way, seed + 1]),
);

test.each(runs)(
  'through %s, each call is journalled once and only "live" ones leave: seed %i',
  async (way, seed) => {
    const random = seeded(seed * 31 + way.length);
    const real = await realServer();
    const { mocks, policyOf } = generatedMocks(random, real.url);
    const send = await waysIn[way](mocks, real.url);
    const wentLive = [];
    for (let index = 0; index < CALLS; index++) {
      const mark = `mark-${index}-`;
      // The first call is sure to leave, and the second to be blocked.
      const tool = TOOLS.slice(0, 2)[index] ?? random.pick([...TOOLS, "unheard_of"]);
      const text = (index < 2 ? ARGUMENTS[1] : random.pick(ARGUMENTS))(mark);
      await Promise.allSettled([(async () => send(tool, text))()]);
      expect(mocks.calls, `${tool} ${text.slice(0, 60)}`).toHaveLength(index + 1);
      if (mocks.calls[index].decision.outcome === "live") wentLive.push(`${tool} ${mark}`);
    }
    const seen = real.seen.map(({ url, body }) => `${url.slice(1)} ${/mark-\d+-/.exec(body)}`);
    expect(seen).toEqual(wentLive);
    expect(seen).toContain("alpha mark-0-");
    expect(seen.filter((request) => policyOf(request.split(" ")[0]) !== "live")).toEqual([]);
    expect(() => mocks.verify()).toThrow('"bravo" is blocked');
  },
);
