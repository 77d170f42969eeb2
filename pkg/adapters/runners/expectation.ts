import { createMocks } from "../../api/mocks.js";
import type { Mocks } from "../../api/types.js";
import { toJsonText } from "../../base/json-text.js";
import { checkOptions } from "../../base/options.js";
import type { Check, Condition, MockCase } from "../../engine/generated/types.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import type { Call } from "../../session/call.js";
import type { ExpectedArguments, ExpectedCall } from "./types.js";

type Wanted = Exclude<ExpectedCall, string>;

/** What a condition can read of a request, but the journal does not keep. */
const REQUEST_PART = /^\$(path|query|body|headers)(?![^.[])/;

/** An expected call, loaded as a set of one case so that the core judges it as it would any case. */
export class Expectation {
  readonly tool: string;
  readonly #wanted: Wanted;
  readonly #judge: Mocks | undefined;

  constructor(expected: ExpectedCall) {
    const wanted = typeof expected === "string" ? { tool: expected } : expected;
    checkOptions("an expected call", wanted, ["tool", "when", "raw"]);
    if (typeof wanted.tool !== "string")
      throw new TypeError("An expected call needs the tool's name, as text.");
    this.tool = wanted.tool;
    this.#wanted = wanted;
    this.#judge = wanted.when === undefined && wanted.raw === undefined ? undefined : load(wanted);
  }

  static of(tool: string, args: ExpectedArguments | undefined): Expectation {
    if (args === undefined) return new Expectation({ tool });
    return new Expectation(
      Array.isArray(args) ? { tool, when: args } : { tool, raw: { subset: args as {} } },
    );
  }

  /** The arguments that a runner can show a diff against. */
  get subset(): object | undefined {
    return this.#wanted.raw?.subset;
  }

  holdsFor(call: Call): boolean {
    if (call.tool !== this.tool) return false;
    if (call.via === "http") this.#refuseRequestParts();
    return !this.#judge || this.#judge.match("tool", call.rawArgs).outcome === "case";
  }

  /** Why it does not hold for a call of its tool. */
  failedChecks(call: Call): Check[] {
    const checks = this.#judge?.explain("tool", call.rawArgs).trace[0]?.cases[0]?.checks ?? [];
    return checks.filter((check) => !check.holds);
  }

  toString(): string {
    const { when = [], raw = {} } = this.#wanted;
    const matches = Object.entries(raw).map(([key, value]) => `${key} ${toJsonText(value, key)}`);
    const demands = [...when.map(describeCondition), ...matches].join(" and ");
    return JSON.stringify(this.tool) + (demands && ` with ${demands}`);
  }

  #refuseRequestParts(): void {
    const part = this.#wanted.when?.find(({ arg }) => REQUEST_PART.test(arg));
    if (!part) return;
    throw new TypeError(
      `A matcher cannot read ${part.arg}: the journal keeps a request's arguments, not its parts. ` +
        "Name the argument alone, or put the condition in the case that answers.",
    );
  }
}

function describeCondition({ arg, op, value }: Condition): string {
  return value === undefined ? `${arg} ${op}` : `${arg} ${op} ${toJsonText(value, arg)}`;
}

function load({ when, raw }: Wanted): Mocks {
  if (Array.isArray(when))
    for (const condition of when) requireJson(condition?.value ?? null, condition?.arg);
  for (const key of ["subset", "equals"] as const) requireJson(raw?.[key] ?? null, key);
  const only = { when, raw, respond: {} } as MockCase;
  try {
    return createMocks({
      name: "expected",
      limits: { conditions: 1000 },
      tools: { tool: { cases: [only] } },
    });
  } catch (error) {
    if (!(error instanceof MockSetError)) throw error;
    const causes = error.diagnostics.map(({ pointer, message, help }) =>
      `${pointer.replace("/tools/tool/cases/0/", "")}: ${message}. ${help ?? ""}`.trim(),
    );
    throw new TypeError(["The expected arguments cannot be used.", ...causes].join("\n  "), { cause: error });
  }
}

/** JSON would drop or flatten these, and the matcher would then check less than it seems to. */
function requireJson(value: unknown, path: string): void {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  const isMatcher = kind === "Object" && "asymmetricMatch" in (value as object);
  if ((kind === "Object" && !isMatcher) || kind === "Array") {
    for (const [key, inner] of Object.entries(value as object)) requireJson(inner, `${path}.${key}`);
  } else if (!["Null", "String", "Boolean", "BigInt", "Date"].includes(kind) && !Number.isFinite(value)) {
    throw new TypeError(
      `The expected arguments must be JSON, but ${path} is ${isMatcher ? "an asymmetric matcher" : String(value)}. ` +
        'Use conditions instead, such as [{ arg: "id", op: "isPresent" }].',
    );
  }
}
