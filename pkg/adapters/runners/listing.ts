import { briefly, indent, plural, printable } from "../../base/wording.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";

const MAX_LISTED = 20;

/** The journal as a failed matcher shows it, without credentials. `note` adds lines under a call. */
export function listCalls(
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
