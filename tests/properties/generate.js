// Random sets and calls, drawn from a small pool of awkward values so that they often meet.

/** JSON text that is written as it is, for spellings that a JavaScript number would lose. */
export class Spelled {
  constructor(text) {
    this.text = text;
  }
}

const numbers = ["0", "-0", "1", "1.0", "5", "5.0", "50e-1", "10", "20", "-3", "0.5", "9007199254740993"];
const words = ["", " ", "a", "A", "ab", "AB", "xABy", "b", "s", "ſ", "é", "e\u0301", "É", "-", "null"];
const flagTexts = ["true", "TRUE", "false", "falſe"];
const lookalikes = ["5", "5.0", " 5", "1e1", "1E1", "10", "[]", "[5]", "[ 5 ]", '["a"]', "[TRUE]", "{}"];
const days = ["2027-01-30", "2027-01-31", "2027-02-01"];
const instants = ["2027-01-31T00:30+01:00", "2027-01-31 00:00", "2027-01-31t23:30:00-01:00"];
const scalars = [
  ...numbers.map((text) => new Spelled(text)),
  ...words,
  ...flagTexts,
  ...lookalikes,
  ...days,
  ...instants,
  true,
  false,
];
const containers = [
  [],
  {},
  [5],
  ["5"],
  ["a"],
  ["A", "b"],
  [true],
  [null],
  { k: "a" },
  { k: 5, j: null },
  [{ k: 1 }],
  ["b", "a"],
  ["5.0", "5"],
  [5, "5"],
  [[5], []],
  [{ k: "a" }, { k: 5 }],
];
const paths = ["x", "x", "x", "y", "y", "x.k", "x[0]", "x[*]", "x[*].k"];
const patterns = [
  "a",
  "^a",
  "b$",
  "^\\w$",
  "(?-i)a",
  "^[^a]",
  "\\d",
  "^5$",
  "s",
  "^$",
  "é|5",
  "\\[",
  "false",
  "^xaby",
  "-01-",
];

const value = (random) => random.pick(random.chance(0.8) ? scalars : containers);
const number = (random) => new Spelled(random.pick(numbers));

const operands = [
  [["is", "is", "is", "isNot", "contains", "startsWith", "endsWith"], value],
  [["isOneOf"], (random) => [value(random), ...random.times(3, () => value(random))]],
  [["eq", "ne", "lt", "lte", "gt", "gte"], number],
  [["between"], (random) => [number(random), number(random)].toSorted((a, b) => a.text - b.text)],
  [["eq", "ne", "lt", "gte"], (random) => random.pick([...days, ...instants])],
  [["lte", "gt"], (random) => random.pick(days)],
  [["between"], (random) => random.pick([days.slice(1), days.slice(0, 2), instants.slice(1)])],
  [["sameItems"], (random) => random.pick(containers.filter(Array.isArray))],
  [["matches"], (random) => random.pick(patterns)],
  [["isEmpty", "isNotEmpty", "isTrue", "isFalse", "isPresent", "isMissing"], () => undefined],
].flatMap(([ops, operand]) => ops.map((op) => [op, operand]));

export function condition(random, arg = random.pick(paths)) {
  const [op, operand] = random.pick(operands);
  return { arg, op, value: operand(random), matchCase: random.chance(0.25) };
}

/** A condition or a group. With `arg`, it is all about that argument. */
export function entry(random, arg, depth = 0) {
  if (depth === 3 || random.chance(0.6)) return condition(random, arg);
  const parts = (path) => [0, ...random.times(1, () => 0)].map(() => entry(random, path, depth + 1));
  const kind = random.pick(["anyOf", "allOf", "not", "not", "some", "every"]);
  if (kind === "not") return { not: entry(random, arg, depth + 1) };
  if (kind === "anyOf" || kind === "allOf") return { [kind]: parts(arg) };
  return { arg: arg ?? random.pick(paths), [kind]: parts(random.pick(["$item", "$item", "k"])) };
}

export function args(random) {
  const keys = ["x", "y", "x.k", "x[0]"].filter((_, index) => random.chance([0.9, 0.5, 0.05, 0.05][index]));
  return Object.fromEntries(keys.map((key) => [key, random.chance(0.05) ? null : value(random)]));
}

/** Every value of the pool as `x`, and a call without it. */
export const allValuesOfX = [{}, ...[null, ...scalars, ...containers].map((x) => ({ x }))];

function raw(random) {
  if (random.chance(0.5)) return { subset: args(random) };
  return { equals: args(random), ignore: random.chance(0.4) ? [random.pick(paths)] : undefined };
}

function mockCase(random) {
  const sometimes = (probability, make) => (random.chance(probability) ? make() : undefined);
  const isRaw = random.chance(0.25);
  const when = random.times(isRaw ? 1 : 2, () => entry(random));
  if (!isRaw && random.chance(0.97)) when.push(entry(random));
  return {
    when,
    raw: isRaw ? raw(random) : undefined,
    times: sometimes(0.15, () => 1 + random.below(2)),
    whenState: sometimes(0.15, () => ({ s: random.pick([null, 1, "1"]) })),
    setState: sometimes(0.2, () => ({ s: random.pick([null, 1, "1"]) })),
    respond: [{ text: "first" }, ...random.times(1, () => ({ json: value(random) }))],
  };
}

/** The text of a set that mocks the tool `t`. */
export function setText(random, name, mostCases) {
  const cases = random.times(mostCases, () => mockCase(random));
  return write({
    name,
    limits: { conditions: 100 },
    tools: { t: { cases, otherwise: random.chance(0.1) ? { text: "else" } : undefined } },
  });
}

/** JSON text. With `random`, keys are shuffled and white space is strewn about. */
export function write(data, random) {
  const gap = () => random?.pick(["", " ", "\n", "\t \r\n"]) ?? "";
  if (data instanceof Spelled) return data.text;
  if (typeof data !== "object" || data === null) return JSON.stringify(data);
  if (Array.isArray(data))
    return `[${gap()}${data.map((item) => write(item, random) + gap()).join(`,${gap()}`)}]`;
  const members = [];
  for (const [key, member] of Object.entries(data).filter(([, inner]) => inner !== undefined)) {
    const text = `${gap()}${JSON.stringify(key)}${gap()}:${gap()}${write(member, random)}`;
    members.splice(random?.below(members.length + 1) ?? members.length, 0, text);
  }
  return `{${members.join(",")}${gap()}}`;
}
