import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import { briefly, indent, plural, printable } from "../../base/wording.js";
import { nearestName } from "../../engine/rules.js";
import type { Call } from "../../session/call.js";
import type { Journal } from "../../session/journal.js";
import { type Session, sessionOf } from "../../session/session.js";
import { Expectation } from "./expectation.js";
import type { ExpectedArguments, ExpectedCall, TestMocks, ToolMatchers } from "./types.js";

interface Verdict {
  pass: boolean;
  /** The runner asks for this only when the assertion fails. If `pass` is true, that assertion was under `.not`. */
  message(): string;
}

/** What Vitest and Jest both give a matcher as `this`. */
interface MatcherContext {
  utils: { diff(expected: unknown, actual: unknown): string | null | undefined };
}

export const matchers = {
  toHaveCalledTool(this: MatcherContext, mocks: Mocks, tool: string, ...more: unknown[]): Verdict {
    if (more.length > 0) throw new TypeError("toHaveCalledTool takes only a name. Use toHaveCalledToolWith.");
    return called(this, mocks, tool, undefined);
  },

  toHaveCalledToolWith(this: MatcherContext, mocks: Mocks, tool: string, args: ExpectedArguments): Verdict {
    if (args == null)
      throw new TypeError("toHaveCalledToolWith needs a subset of the arguments, or conditions.");
    return called(this, mocks, tool, args);
  },

  toHaveCalledToolTimes(mocks: Mocks, tool: string, times: number, args?: ExpectedArguments): Verdict {
    if (!Number.isInteger(times) || times < 0) throw new TypeError("times must be a whole number, from 0.");
    const session = sessionFor(mocks);
    const expectation = checked(session, Expectation.of(tool, args, session));
    const { journal } = session;
    const count = journal.calls.filter((call) => expectation.holdsFor(call)).length;
    if (count <= times) requireWhole(journal);
    const pass = count === times;
    const claim = `Expected ${pass ? "other than " : ""}${plural(times, "call")} of ${expectation}`;
    return { pass, message: () => `${claim}, but found ${count}.\n\n${callsOf(session, expectation)}` };
  },

  toHaveCalledToolsInOrder(
    mocks: Mocks,
    order: readonly ExpectedCall[],
    options: { exact?: boolean } = {},
  ): Verdict {
    checkOptions("toHaveCalledToolsInOrder", options, ["exact"]);
    if (!Array.isArray(order) || (order.length === 0 && !options.exact)) {
      throw new TypeError("toHaveCalledToolsInOrder needs a list of expected calls.");
    }
    const session = sessionFor(mocks);
    const expectations = order.map((expected: ExpectedCall) =>
      checked(session, new Expectation(expected, session)),
    );
    return inOrder(session, expectations, options.exact === true);
  },
} satisfies Record<keyof ToolMatchers, unknown>;

/** `current` throws outside a test, where an empty journal would make every `.not` pass. */
function sessionFor(mocks: Mocks): Session {
  return sessionOf((mocks as TestMocks | undefined)?.current ?? mocks);
}

function checked(session: Session, expectation: Expectation): Expectation {
  requireKnownName(session, expectation.tool);
  expectation.refuseComparisonsAsData(session.journal.calls);
  return expectation;
}

/** A mistaken name is never called, so it would make every `.not` pass too. */
function requireKnownName({ engine, journal, credentials }: Session, tool: string): void {
  const calledTools = new Set(journal.calls.map((call) => call.tool));
  const named = engine.tools();
  if (calledTools.has(tool) || named.some(({ name }) => name === tool)) return;
  const defined = named.flatMap(({ name, defined: isDefined }) => (isDefined ? name : []));
  const near = nearestName(tool, calledTools) ?? nearestName(tool, defined);
  if (near === undefined && defined.length === 0) return;
  const guess = near === undefined ? "" : ` Did you mean ${JSON.stringify(credentials.clean(near))}?`;
  throw new TypeError(
    `No definition, set, policy or call has the tool ${JSON.stringify(credentials.clean(tool))}.${guess} ` +
      'If the name is right, say so by giving it a policy, such as "block".',
  );
}

/** Throws if the journal has dropped calls, which could overturn the verdict. A throw also fails under `.not`. */
function requireWhole({ dropped, total }: Journal): void {
  if (dropped === 0) return;
  throw new ToolmockError(
    "limit",
    `This cannot be judged: the journal dropped the oldest ${dropped.toLocaleString("en")} of ${plural(total, "call")}. ` +
      "Assert sooner, or split the run over forks.",
  );
}

function called(
  context: MatcherContext,
  mocks: Mocks,
  tool: string,
  args: ExpectedArguments | undefined,
): Verdict {
  const session = sessionFor(mocks);
  const expectation = checked(session, Expectation.of(tool, args, session));
  const { journal } = session;
  const holds = (call: Call) => expectation.holdsFor(call);
  if (journal.calls.some(holds)) {
    return {
      pass: true,
      message: () => `Expected no call of ${expectation}, but found:\n${listCalls(session, holds)}`,
    };
  }
  requireWhole(journal);
  const parts = () => [
    `Expected a call of ${expectation}.`,
    callsOf(session, expectation),
    ...diff(context, session, expectation),
  ];
  return { pass: false, message: () => parts().join("\n\n") };
}

function callsOf(session: Session, expectation: Expectation): string {
  const { calls } = session.journal;
  const ofTool = (call: Call) => call.tool === expectation.tool;
  if (calls.some(ofTool))
    return `Its calls:\n${listCalls(session, ofTool, (call) => expectation.failures(call))}`;
  return calls.length === 0
    ? NO_CALLS
    : `It was never called. These were:\n${listCalls(session, () => true)}`;
}

const NO_CALLS = "No call reached these mocks. Are the tools bound to other mocks?";

/** The runner's own diff of a subset against the tool's latest call, cut down to the same keys. */
function diff(
  context: MatcherContext,
  { journal, credentials }: Session,
  { tool, subset }: Expectation,
): string[] {
  const index = journal.calls.findLastIndex((call) => call.tool === tool);
  const latest = journal.calls[index];
  if (!subset || !latest) return [];
  const text = context.utils.diff(subset, sameKeys(credentials.cleanCall(latest).args, subset));
  return text ? [`Against #${index + 1}:\n${text}`] : [];
}

function sameKeys(actual: unknown, expected: unknown): unknown {
  if (typeof actual !== "object" || typeof expected !== "object" || !actual || !expected) return actual;
  const cut = (value: unknown, key: string | number) => sameKeys(value, Reflect.get(expected, key));
  if (Array.isArray(actual)) return actual.map(cut);
  const shared = Object.entries(actual).filter(([key]) => Object.hasOwn(expected, key));
  return Object.fromEntries(shared.map(([key, value]) => [key, cut(value, key)]));
}

function inOrder(session: Session, expectations: readonly Expectation[], exact: boolean): Verdict {
  const { journal } = session;
  const { calls } = journal;
  // Taking the earliest call that fits never loses a later match.
  const found: number[] = [];
  for (const [index, call] of calls.entries()) {
    if (expectations[found.length]?.holdsFor(call)) found.push(index);
    else if (exact) break;
  }
  const missing = expectations[found.length];
  const pass = !missing && (!exact || journal.total === found.length);
  if (!pass && !(exact && journal.total !== expectations.length)) requireWhole(journal);

  const message = () => {
    const next = (found.at(-1) ?? -1) + 1;
    const steps = expectations.map((expectation, step) => {
      if (step < found.length) return `  ✓ ${expectation}: #${Number(found[step]) + 1}`;
      const where = exact ? `is not #${next + 1}` : next === 0 ? "never made" : `none after #${next}`;
      return step === found.length ? `  ✗ ${expectation}: ${where}` : `    ${expectation}`;
    });
    if (!pass && !missing)
      steps.push(`  ✗ nothing more: found ${plural(journal.total - found.length, "more call")}`);
    const why = (call: Call, index: number) => (missing && index >= next ? missing.failures(call) : []);
    const made = listCalls(session, (_call, index) => index >= next - 10, why);
    const claim = `Expected ${pass ? "other than " : ""}${exact ? "exactly " : ""}these calls, in this order:`;
    return [claim, ...steps, "", calls.length === 0 ? NO_CALLS : `The calls:\n${made}`].join("\n");
  };
  return { pass, message };
}

const MAX_LISTED = 20;

/** The journal as a failed matcher shows it, without credentials. `note` adds lines under a call. */
function listCalls(
  { journal, credentials }: Session,
  shown: (call: Call, index: number) => boolean,
  note: (call: Call, index: number) => string[] = () => [],
): string {
  const chosen = Array.from(journal.calls.entries()).filter(([index, call]) => shown(call, index));
  const lines = chosen
    .slice(0, MAX_LISTED)
    .flatMap(([index, call]) => [
      describeCall(credentials.cleanCall(call), index),
      ...note(call, index).map((line) => indent(line, 4)),
    ]);
  if (chosen.length > MAX_LISTED) lines.push(`and ${plural(chosen.length - MAX_LISTED, "more call")}`);
  return indent(lines.join("\n"), 2);
}

function describeCall(call: Call, index: number): string {
  const blocked = call.decision.outcome === "blocked" ? " (blocked)" : "";
  return `#${index + 1} ${printable(call.tool)} ${briefly(call.rawArgs)}${call.rejected ? " (refused)" : blocked}`;
}
