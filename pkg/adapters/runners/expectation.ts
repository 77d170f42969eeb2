import { toJsonText } from "../../base/json-text.js";
import { checkOptions } from "../../base/options.js";
import { printable } from "../../base/wording.js";
import { Expectations } from "../../engine/expectations.js";
import { refuseNonJson } from "../../engine/loader.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import { nonJsonInMatch } from "../../engine/non-json.js";
import type { Call } from "../../session/call.js";
import type { ExpectedArguments, ExpectedCall } from "./types.js";

type Wanted = Exclude<ExpectedCall, string>;

/** An expected call, which the engine judges and words as it would a case. */
export class Expectation {
  readonly tool: string;
  readonly #wanted: Wanted;
  readonly #judge: Expectations | undefined;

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
    return !this.#judge || this.#judge.fit(call.rawArgs).mismatches[0] === 0;
  }

  /** Why it does not hold for a call of its tool. */
  failures(call: Call): string[] {
    return this.#judge?.failureText(0, call.rawArgs) ?? [];
  }

  /** Comparisons in a subset would be taken as data, which no call has, so they would make every `.not` pass. */
  refuseComparisonsAsData(calls: readonly Call[]): void {
    const own = () => calls.filter((call) => call.tool === this.tool).map((call) => call.rawArgs);
    const path = this.#judge?.misreadMember(0, own);
    if (path === undefined) return;
    throw new TypeError(
      `${printable(path)} holds only names of comparisons, but this object is a strict subset of the arguments, ` +
        'and no call has an object there. To compare, pass a list, such as [{ arg: "days", op: "gt", value: 1 }].',
    );
  }

  toString(): string {
    const demands = this.#judge?.words(0);
    return JSON.stringify(this.tool) + (demands ? ` with ${printable(demands)}` : "");
  }

  #refuseRequestParts(): void {
    const part = this.#judge?.requestPart(0);
    if (part === undefined) return;
    throw new TypeError(
      `A matcher cannot read ${part}: the journal keeps a request's arguments, not its parts. ` +
        "Name the argument alone, or put the condition in the case that answers.",
    );
  }
}

function load(wanted: Wanted): Expectations {
  try {
    refuseNonJson(nonJsonInMatch(wanted, [0]), { setIndex: -1, pointer: "" });
    return new Expectations(toJsonText([wanted], "The expected call"));
  } catch (error) {
    if (!(error instanceof MockSetError)) throw error;
    const causes = error.diagnostics.map(({ pointer, message, help }) =>
      `${pointer.replace("/0/", "")}: ${message}. ${help ?? ""}`.trim(),
    );
    throw new TypeError(["The expected arguments cannot be used.", ...causes].join("\n  "), { cause: error });
  }
}
