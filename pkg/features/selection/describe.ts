import { printable } from "../../base/wording.js";
import type { Check } from "../../engine/generated/types.js";
import type { SelectionResult } from "./types.js";

export function describe(result: Omit<SelectionResult, "message">): string {
  const { verdict, expected, call, wrongArguments = [], schemaErrors = [], outOfOrder } = result;
  const faults = [
    ...schemaErrors.map((error) => error.replace(/\.$/, "")),
    ...wrongArguments.map(describeCheck),
  ].join("; ");
  const text = {
    right: `${call?.tool} is right`,
    "wrong-tool": `${call?.tool} was called in place of ${expected?.tool}`,
    "wrong-arguments": `${call?.tool} has wrong arguments: ${faults}`,
    "schema-invalid": `${call?.tool} has invalid arguments: ${faults}`,
    missing: `${expected?.tool} was not called${outOfOrder ? " here" : ""}`,
    extra: `${call?.tool} was not expected${outOfOrder ? " here" : ""}`,
  }[verdict];
  return printable(outOfOrder ? `${text} (out of order)` : text);
}

function describeCheck({ kind, op, arg, expected, actual, hint, reason, parts }: Check): string {
  if (op === "not") return parts ? `expected not: ${parts.map(describeMet).join(" and ")}` : reason;
  if (parts) {
    const failed = parts.filter((part) => !part.holds).map(describeCheck);
    return `${arg === undefined ? "" : `${arg}: `}${reason} (${failed.join(op === "anyOf" ? ", or " : "; ")})`;
  }
  if (op === "some" || op === "every") return `${arg}: ${reason}`;
  const demand =
    kind === "when" || arg === undefined ? [op, expected].join(" ").trim() : (expected ?? "nothing");
  const text = `${arg ?? "the text"}: expected ${demand}, got ${actual ?? "nothing"}`;
  return hint === undefined ? text : `${text} (${hint.replace(/\.$/, "")})`;
}

function describeMet({ op, arg, expected }: Check): string {
  return [arg, op, expected].join(" ").trim();
}
