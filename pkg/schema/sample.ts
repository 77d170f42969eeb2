import { keysOf, valueAt } from "../base/pointer.js";
import { readToolDefinitions } from "../engine/definitions.js";
import type { SampleAttempt } from "../engine/generated/types.js";
import { wasm } from "../engine/module.js";
import { callEngine } from "../engine/refusal.js";
import { schemaParts } from "../engine/shared-schemas.js";
import { misfits } from "./validator.js";

// The engine's attempts: 0 trusts the schema's examples, odd ones leave out what is optional, and later ones take
// other branches. From 10 on they vary by chance.
const FULL_FIRST = [0, 2, 1, 4, 5, 6, 7, 8, 9];
const LEAN_ONLY = [1, 5, 7, 9];
const FIRST_VARIED = 10;

/** Mending ends after this many attempts in a row that did not help, or once those have taken this much effort. */
const MOST_IDLE_ATTEMPTS = 1000;
const MOST_IDLE_EFFORT = 20_000;
const MOST_ATTEMPTS = 5000;
const MOST_FAULTS_TRIED = 4;

interface Sample {
  value: unknown;
  /** The way to each place where it does not fit. */
  faults: string[][];
}

/** A value that fits a JSON Schema, always the same one. Where none is found, the closest attempt. */
export function sampleFromSchema(schema: object): unknown {
  return closestSample(schema, FULL_FIRST);
}

/** The same, with only what the schema requires. */
export function leanSample(schema: object): unknown {
  return closestSample(schema, LEAN_ONLY);
}

function closestSample(schema: object, attempts: readonly number[]): unknown {
  const { text, shared } = schemaParts(schema);
  const attempt = (number: number) =>
    callEngine<SampleAttempt>(() => (shared ?? wasm()).sample_from_schema(text, number));
  let best: Sample | undefined;
  let plain = shared && schema;
  for (const number of attempts) {
    const value: unknown = JSON.parse(attempt(number).json);
    if (tested(schema, value).faults.length === 0) return value;
    // The faults may be those of a dialect, such as Gemini's, which the validator does not know.
    plain ??= readToolDefinitions(`[{"name":"sample","outputSchema":${text}}]`)[0]!.outputSchema!;
    const sample = tested(plain, value);
    if (sample.faults.length === 0) return value;
    if (!best || sample.faults.length < best.faults.length) best = sample;
  }
  return mended(plain!, best!, attempt);
}

function tested(schema: object, value: unknown): Sample {
  const found = misfits(schema, value, { strictFormats: true }) ?? [];
  return { value, faults: found.map(({ pointer }) => keysOf(pointer)) };
}

/** Replaces each part that does not fit with that part of a varied attempt, so the rest stays as plain as it was. */
function mended(schema: object, start: Sample, attempt: (number: number) => SampleAttempt): unknown {
  let [current, closest, idle, idleEffort] = [start, start, 0, 0];
  for (let number = FIRST_VARIED; number < MOST_ATTEMPTS && closest.faults.length > 0; number++) {
    if (++idle > MOST_IDLE_ATTEMPTS || idleEffort > MOST_IDLE_EFFORT) break;
    const { json, effort } = attempt(number);
    const donor: unknown = JSON.parse(json);
    idleEffort += effort;
    for (const place of placesToTry(current, number)) {
      const sample = tested(schema, withPart(current.value, place, valueAt(donor, place)));
      if (!isNearer(sample, current)) continue;
      [current, idle, idleEffort] = [sample, 0, 0];
      if (current.faults.length < closest.faults.length) closest = current;
      break;
    }
  }
  return closest.value;
}

/** A few faults, in turn. The cause of one may lie beside it, so one of the values that hold it is tried too. */
function placesToTry({ faults }: Sample, turn: number): string[][] {
  const tried = Array.from({ length: Math.min(faults.length, MOST_FAULTS_TRIED) }, (_, index) => {
    return faults[(turn * MOST_FAULTS_TRIED + index) % faults.length]!;
  });
  const [first = []] = tried;
  return first.length === 0 ? tried : [...tried, first.slice(0, -1 - (turn % first.length))];
}

/** Fewer faults near the top count first: those further in can then be mended one by one. */
function isNearer(sample: Sample, other: Sample): boolean {
  const depthsOf = ({ faults }: Sample) => faults.map(({ length }) => length).sort((a, b) => a - b);
  const [ours, theirs] = [depthsOf(sample), depthsOf(other)];
  const first = theirs.findIndex((depth, index) => ours[index] !== depth);
  return first >= 0 && (ours[first] ?? Infinity) > theirs[first]!;
}

/** A copy of `whole` with `part` at the place, or with nothing there if `part` is undefined. */
function withPart(whole: unknown, [key, ...below]: readonly string[], part: unknown): unknown {
  if (key === undefined) return part;
  const entries = Object.entries(whole as object).flatMap(([name, inner]): [string, unknown][] => {
    const value = name === key ? withPart(inner, below, part) : inner;
    return value === undefined ? [] : [[name, value]];
  });
  return Array.isArray(whole) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
