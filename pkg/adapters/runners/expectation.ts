import { toJsonText } from "../../base/json-text.js";
import { checkOptions } from "../../base/options.js";
import { printable } from "../../base/wording.js";
import type { Mask } from "../../engine/engine.js";
import { Expectations } from "../../engine/expectations.js";
import type { TextRequest } from "../../engine/generated/types.js";
import { refuseNonJson } from "../../engine/loader.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import { nonJsonInMatch } from "../../engine/non-json.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import type { ExpectedArguments, ExpectedCall } from "./types.js";

type Wanted = Exclude<ExpectedCall, string>;

/** An expected call. The engine judges and describes it as it would a case, and no description shows a credential. */
export class Expectation {
  readonly tool: string;
  readonly #wanted: Wanted;
  readonly #judge: Expectations | undefined;
  readonly #session: Session;

  constructor(expected: ExpectedCall, session: Session) {
    const wanted = typeof expected === "string" ? { tool: expected } : expected;
    checkOptions("an expected call", wanted, ["tool", "when", "raw"]);
    if (typeof wanted.tool !== "string")
      throw new TypeError("An expected call needs the tool's name, as text.");
    this.tool = wanted.tool;
    this.#wanted = wanted;
    this.#session = session;
    this.#judge = wanted.when === undefined && wanted.raw === undefined ? undefined : load(wanted, session);
  }

  static of(tool: string, args: ExpectedArguments | undefined, session: Session): Expectation {
    if (args === undefined) return new Expectation({ tool }, session);
    return new Expectation(
      Array.isArray(args) ? { tool, when: args } : { tool, raw: { subset: args as {} } },
      session,
    );
  }

  /** The expected arguments without their credentials, for the runner's diff. */
  get subset(): object | undefined {
    const subset = this.#wanted.raw?.subset;
    // The diff is against a call's arguments, which lack the parts of its request.
    if (!subset || this.#judge?.readsRequest(0)) return undefined;
    const text = toJsonText(subset, "The expected arguments");
    return JSON.parse(this.#mask({ path: "", names: [], inQuery: false, text }));
  }

  holdsFor(call: Call): boolean {
    if (call.tool !== this.tool) return false;
    const request = this.#requestToRead(call);
    if (request) return this.#judge?.requestFailureText(0, this.#session.engine, request).length === 0;
    return !this.#judge || this.#judge.fit(call.rawArgs).mismatches[0] === 0;
  }

  /** Why the expectation does not hold for a call. There are no reasons for a call of another tool. */
  failures(call: Call): string[] {
    if (call.tool !== this.tool) return [];
    const { engine, credentials } = this.#session;
    const mask = credentials.mask(call);
    const request = this.#requestToRead(call);
    const reasons = request
      ? this.#judge?.requestFailureText(0, engine, request, mask)
      : this.#judge?.failureText(0, call.rawArgs, mask);
    return (reasons ?? []).map((text) => text.replaceAll(/^ {2}/gm, ""));
  }

  /** Refuses a subset such as `{ days: { gt: 1 } }`. It is compared as data, so it would make every `.not` pass. */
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
    const demands = this.#judge?.words(0, this.#mask);
    return (
      JSON.stringify(this.#session.credentials.clean(this.tool)) +
      (demands ? ` with ${printable(demands)}` : "")
    );
  }

  /** A call of the tool shows which arguments travel in a query, where `key` is a credential. */
  get #mask(): Mask {
    const { journal, credentials } = this.#session;
    return credentials.mask(journal.calls.findLast((call) => call.tool === this.tool));
  }

  /** The call's request, if the expectation reads a part of it. */
  #requestToRead(call: Call): TextRequest | undefined {
    if (call.via !== "http" || !this.#judge?.readsRequest(0)) return undefined;
    const request = this.#session.journal.requestOf(call);
    const { when, raw } = this.#wanted;
    // A tool whose body is a list has an argument named `$body`.
    const namesOnlyArguments =
      !when && Object.keys(raw?.subset ?? {}).every((name) => name in Object(call.args));
    if (request || namesOnlyArguments) return request;
    throw new TypeError(
      "A matcher cannot read the parts of this request, such as $headers: it comes from a journal file, or was refused unread. " +
        "Name the argument alone, or put the condition in the case that answers.",
    );
  }
}

function load(wanted: Wanted, { credentials }: Session): Expectations {
  try {
    refuseNonJson(nonJsonInMatch(wanted, [0]), { setIndex: -1, pointer: "" });
    return new Expectations(toJsonText([wanted], "The expected call"));
  } catch (error) {
    if (!(error instanceof MockSetError)) throw error;
    const causes = error.diagnostics.map(({ pointer, message, help }) =>
      `${pointer.replace("/0/", "")}: ${message}. ${help ?? ""}`.trim(),
    );
    // oxlint-disable-next-line preserve-caught-error -- Runners print an error's cause, which may quote a credential.
    throw new TypeError(
      credentials.clean(["The expected arguments cannot be used.", ...causes].join("\n  ")),
    );
  }
}
