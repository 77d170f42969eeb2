// The part of a case that takes one recorded call, and that call again with other credentials.

import type { Condition } from "../../engine/generated/types.js";
import { callIdentity } from "../../engine/json-editing.js";
import { pathSteps, spellPath } from "../../engine/rules.js";
import {
  isContainer,
  member,
  readSpans,
  scalars,
  type Span,
  spliced,
  type Steps,
  stringOf,
} from "../../engine/spans.js";
import { type Cut, REDACTED, withoutCuts } from "../../redact/redactor.js";

/** An entry of `when`. */
export type Check = Condition | { anyOf: Condition[]; arg?: never; value?: never };

export interface Matcher {
  /** The same for calls that the case cannot tell apart. */
  identity: string;
  /** The call as it was, less its credentials and what is ignored. */
  exact: string;
  /** Its arguments without credentials. */
  args: string;
  when: Check[];
  /** `equals` is JSON text. */
  raw: { equals: string; ignore: string[] } | { matches: string };
  /** How much it leaves open. A stricter case must come first, or it would never be reached. */
  looseness: number;
}

export interface MatcherSettings {
  /** Paths to ignore. */
  volatile: string[];
  /** Compares a number that JavaScript would round by a condition that holds it as text. */
  plainNumbers: boolean;
  /** From `patternRoom`. */
  room: number;
}

/** How many letters each pattern of a tool may hold. The engine caps their sizes times the length of a call. */
export function patternRoom(calls: readonly { args: string; cuts: Cut[] }[]): number {
  const needing = calls.filter(({ args, cuts }) => cuts.some((cut) => !cut.isWhole) || !callIdentity(args));
  const longest = calls.reduce((most, { args }) => Math.max(most, args.length), 1);
  return Math.max(16, Math.min(2000, Math.floor(20_000_000 / (longest * needing.length))));
}

/** `cuts` are the credentials in `args`. */
export function matcherFor(
  args: string,
  cuts: Cut[],
  { volatile, plainNumbers, room }: MatcherSettings,
): Matcher {
  const clean = withoutCuts(args, cuts, ({ isWhole }) => (isWhole ? `"${REDACTED}"` : REDACTED));
  const isWide = cuts.some(({ range, isWhole }) => !isWhole && /[\s&"']/.test(args.slice(...range)));
  const gap = cuts.length === 0 ? REDACTED : isWide ? "(?s:.*)" : `[^\\s&"']*`;
  const compared = readSpans(callIdentity(clean, volatile) ?? "");
  if (!compared) return byText(clean, patternFor(clean, gap, room));

  const loosened = new Set<string>();
  const when: Condition[] = [];
  for (const [value, steps] of scalars(compared)) {
    const text = stringOf(value) ?? "";
    const secretKey = cuts.length === 0 ? -1 : steps.findIndex((step) => String(step).includes(REDACTED));
    const isRounded = plainNumbers && value.kind === "number" && !fitsDouble(value.source);
    if (!isRounded && secretKey < 0 && !(cuts.length > 0 && text.includes(REDACTED))) continue;
    if (secretKey === 0 || steps[0] === "")
      return byText(clean, patternFor(clean.replaceAll(`"${REDACTED}"`, REDACTED), "(?s:.*)", room));
    const reachable = secretKey > 0 ? steps.slice(0, secretKey) : steps;
    const path = canSpell(reachable, compared) ? reachable : steps.slice(0, 1);
    const arg = spellPath(path);
    // No path leads to the number, so the whole argument is compared with its text.
    const whole = path.length < steps.length && !loosened.has(arg) && member(compared, arg)?.source;
    if (whole && !whole.includes(REDACTED)) when.push({ arg, op: "is", value: whole, matchCase: true });
    loosened.add(arg);
    if (path.length < steps.length || text === REDACTED) continue;
    if (isRounded) when.push({ arg, op: "eq", value: value.source });
    else when.push({ arg, op: "matches", value: patternFor(text.normalize(), gap, room), matchCase: true });
  }
  const ignore = [...volatile, ...loosened];
  const equals = withoutRepeatedKeys(readSpans(clean.trim() || "{}") as Span);
  return {
    identity: JSON.stringify([
      loosened.size > 0 ? callIdentity(clean, ignore) : compared.source,
      ignore,
      when,
    ]),
    exact: compared.source,
    args: compared.source,
    when,
    raw: { equals: plainNumbers ? roundedAsText(equals) : equals, ignore },
    looseness: loosened.size - when.length / 2,
  };
}

/** For arguments that are no JSON object, which only `raw.matches` can take. */
function byText(args: string, matches: string): Matcher {
  return {
    identity: matches,
    exact: args,
    args,
    when: [],
    raw: { matches },
    looseness: Number.MAX_SAFE_INTEGER,
  };
}

/** Compact JSON in which only the last of a repeated key is left. A call may repeat a key, but a set may not. */
export function withoutRepeatedKeys(span: Span): string {
  if (!isContainer(span)) return span.source;
  const last = new Map(span.children.map((child, index) => [child.name ?? index, child]));
  const inner = Array.from(
    last.values(),
    (child) => (child.key ? `${child.key.source}:` : "") + withoutRepeatedKeys(child),
  );
  return span.kind === "object" ? `{${inner.join(",")}}` : `[${inner.join(",")}]`;
}

/** The matcher, narrowed to the requests that also meet these conditions. */
export function narrowed(matcher: Matcher, when: Check[], unmatched: string): Matcher {
  // `is` takes a number and its text as one, and so it does the ways to encode an accent.
  const asCompared = when.map(({ value, ...rest }) => ({
    ...rest,
    value: typeof value === "string" ? value.normalize().replace(/"(-?[\d.]+|true|false)"/g, "$1") : value,
  }));
  return {
    ...matcher,
    identity: matcher.identity + JSON.stringify(asCompared),
    exact: matcher.exact + JSON.stringify(when) + unmatched,
    when: [...matcher.when, ...when],
    looseness: matcher.looseness - when.length,
  };
}

/** All of `text`, with `gap` for each credential. Of a long text only the two ends are compared. */
function patternFor(text: string, gap: string, room: number): string {
  const letters = Array.from(text.replaceAll(REDACTED, "\0"));
  const half = Math.floor(room / 2);
  const ends = letters.length > room ? [letters.slice(0, half), letters.slice(-half)] : [letters];
  const spell = (end: string[]) =>
    escapePattern(end.join("")).replaceAll("\0", () => (text.includes("\0") ? "(?s:.*)" : gap));
  return `^${ends.map(spell).join("(?s:.*)")}$`;
}

function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A path cannot start with a key that has a dot or bracket, and a top-level key of the same spelling wins. */
function canSpell(steps: Steps, root: Span): boolean {
  if (steps.length === 1) return true;
  const path = spellPath(steps);
  return pathSteps(path)[0] === steps[0] && !member(root, path);
}

export function fitsDouble(number: string): boolean {
  if (number.length <= 15 && !/e/i.test(number)) return true;
  return callIdentity(`{"":${number}}`) === callIdentity(JSON.stringify({ "": Number(number) }));
}

function roundedAsText(json: string): string {
  if (!/[\d.]{16}|\de/i.test(json)) return json;
  const numbers = [...scalars(readSpans(json) as Span)].filter(
    ([{ kind, source }]) => kind === "number" && !fitsDouble(source),
  );
  return spliced(
    json,
    numbers.map(([number]) => [number, `"${number.source}"`]),
  );
}
