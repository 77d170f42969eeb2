import { lint } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";
import { chat, imported } from "./support.js";

const KEYS = ["a", "b", "a.b", "x[0]", "", "1", "__proto__", "é", "max_tokens"];
const SCALARS = [
  "1",
  "1.0",
  "-0",
  "1e400",
  "9007199254740993",
  "9007199254740995",
  "null",
  "true",
  '"1"',
  '"a\\n\\u00e9(*"',
  '"REDACTED"',
  '"e\u0301"',
];
const SECRET = "s3cr3t-v4lue";
const LEAKS = [
  `"token":"${SECRET}"`,
  `"url":"https://x.example/?a=1&api_key=${SECRET}"`,
  `"body":"{\\"password\\": \\"${SECRET}\\"}"`,
];

function jsonText(random, leaks, depth = 0) {
  if (depth > 0 && (depth > 2 || random.chance(0.5))) return random.pick(SCALARS);
  const inner = () => jsonText(random, leaks, depth + 1);
  if (depth > 0 && random.chance(0.4)) return `[${random.times(2, inner).join(", ")}]`;
  const keys = [...new Set(random.times(3, () => random.pick(KEYS)))];
  const members = keys.map((key) => `${JSON.stringify(key)}:${inner()}`);
  if (leaks && random.chance(0.3)) members.push(random.pick(LEAKS));
  return `{${members.join(random.pick([",", " ,\n"]))}}`;
}

test.each([false, true])("random conversations replay in order (with credentials: %s)", (leaks) => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const pool = Array.from({ length: 6 }, () => jsonText(random, leaks));
    pool.push(pool[0].slice(0, -1));
    const calls = Array.from({ length: 12 }, () => ["get", random.pick(pool), jsonText(random, leaks)]);
    const { body, written, set } = imported(chat(...calls));
    expect(written, `seed ${seed}`).not.toContain(SECRET);
    const replayed = calls.map(([tool, args]) => body(tool, args));
    expect(replayed, `seed ${seed}`).toEqual(
      calls.map(([, , result]) => result.replaceAll(SECRET, "REDACTED")),
    );
    expect(
      lint(set).filter(({ severity }) => severity !== "info"),
      `seed ${seed}`,
    ).toEqual([]);
  }
});
