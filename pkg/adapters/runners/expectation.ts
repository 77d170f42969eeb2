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
