// The calls that were sent in Try it, and what they did to the records.

import { html, nothing, type TemplateResult } from "lit";
import type { Decision } from "toolmock";
import { compactJson, plural, type RecordChange } from "../../../pkg/entries/authoring.js";
import { attempt } from "../../base/attempt.js";
import { caseTitle } from "../cases/summary.js";
import { withArgument } from "../conditions/example.js";
import { button } from "../controls/buttons.js";
import { badge, shortened, type Tone } from "../controls/notes.js";
import { formatted } from "../state/place.js";
import { argumentOf, keyFieldOf } from "../state/record-uses.js";
import type { TriedCall } from "../state/trial.js";
import type { Workspace } from "../state/workspace.js";

const MOST_LISTED = 20;

const VERBS = { created: "creates", updated: "updates", deleted: "deletes" };

/** Such as "creates j2 in jobs". Empty for a call that changes nothing. */
export function changeWords({ changes = [] }: Decision): string {
  return new Intl.ListFormat("en").format(
    changes.map(({ change, key, table }) => `${VERBS[change]} ${key} in ${table}`),
  );
}

/** A whole number that is too large for a JavaScript number comes as a BigInt. */
function shown(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  return (
    JSON.stringify(value, (_key, each: unknown) => (typeof each === "bigint" ? String(each) : each)) ?? "none"
  );
}

/** A call that only reads the row, if a tool of the set finds rows of that table by an argument. */
function readingCall({ root }: Workspace, { table, key, after }: RecordChange): TriedCall | undefined {
  for (const tool of root.get("tools").members) {
    const cases = tool.get("cases").items;
    const find = cases
      .map((each) => each.get("find"))
      .find((each) => each.get("from").string === table && argumentOf(each.get("key")));
    if (!find || cases.some((each) => ["create", "update", "delete"].some((field) => each.get(field).exists)))
      continue;
    const own = after?.[keyFieldOf(root.get("records").get(table)) ?? ""] as unknown;
    return { tool: tool.key, args: formatted(withArgument("{}", find.get("key"), shown(own ?? key))) };
  }
  return undefined;
}

function changedRow(workspace: Workspace, change: RecordChange, calls: readonly TriedCall[]): TemplateResult {
  const { table, key, before, after } = change;
  const old = new Map(Object.entries(before ?? {}));
  const now = new Map(Object.entries(after ?? {}));
  const names = [...new Set([...old.keys(), ...now.keys()])].filter(
    (name) => shown(old.get(name)) !== shown(now.get(name)),
  );
  const field = (name: string): TemplateResult =>
    html`<dt class="muted">${name}</dt>
      <dd>
        ${before ? html`<del>${shortened(shown(old.get(name)), 120)}</del>` : nothing}
        ${after ? html`${before ? "→ " : nothing}<ins>${shortened(shown(now.get(name)), 120)}</ins>` : nothing}
      </dd>`;
  const reading = readingCall(workspace, change);
  const readBack = (): void => reading && workspace.tryCall(reading, calls, "#arguments");
  return html`<li class="stack tight change">
    <div class="row wrap">
      ${badge(after ? "good" : "warn", !before ? "Created" : after ? "Updated" : "Deleted")}
      <span class="grow clip"><b>${key}</b> <span class="muted">in ${table}</span></span>
      ${reading ? html`<button type="button" class="link small" aria-label="Read it back: ${key}" @click=${readBack}>Read it back</button>` : nothing}
    </div>
    <dl class="mono">${names.slice(0, MOST_LISTED).map(field)}</dl>
  </li>`;
}

/** Shows the rows that `calls` left changed. A set without tables shows nothing. */
export function changedRecords(
  workspace: Workspace,
  changes: readonly RecordChange[],
  calls: readonly TriedCall[],
): unknown {
  if (changes.length === 0 && workspace.root.get("records").size === 0) return nothing;
  return html`<div class="field" role="group" aria-label="Changed records">
    <span>Changed records</span>
    ${changes.length === 0 ? html`<p class="muted small">None so far.</p>` : nothing}
    <ul class="bare-list stack tight">
      ${changes.slice(0, MOST_LISTED).map((change) => changedRow(workspace, change, calls))}
    </ul>
    ${changes.length > MOST_LISTED ? html`<p class="muted small">And ${changes.length - MOST_LISTED} more.</p>` : nothing}
  </div>`;
}

function history(workspace: Workspace): TemplateResult {
  const { trial, analysis } = workspace;
  const { decisions, changes } = trial.played(analysis, trial.earlier);
  const first = Math.max(0, trial.earlier.length - MOST_LISTED);
  const item = ({ tool, args }: TriedCall, offset: number): TemplateResult => {
    const { result, refusal } = decisions[first + offset] ?? {};
    const words = result
      ? [outcomeWords(result).words, changeWords(result)].filter(Boolean).join(" · ")
      : refusal;
    return html`<li>
      <div class="row">
        <span class="muted">${first + offset + 1}</span><span class="tool-name clip">${tool}</span>
        <code class="muted clip grow"
          >${shortened(attempt(() => compactJson(args)).result ?? args, 120)}</code
        >
      </div>
      <p class="muted">${words}</p>
      ${result?.response?.body ? html`<p class="muted mono clip">→ ${shortened(result.response.body, 200)}</p>` : nothing}
    </li>`;
  };
  return html`${changedRecords(workspace, changes, trial.earlier)}
    <div class="field">
      <span>The call above comes after ${plural(trial.earlier.length, "earlier call")}</span>
      <ol class="bare-list stack tight small" aria-label="Calls sent">
        ${trial.earlier.slice(first).map(item)}
      </ol>
    </div>`;
}

/**
 * The buttons that send a call or start over, and the calls sent so far. Only a sent call advances counters and
 * records.
 */
export function sending(
  workspace: Workspace,
  call: TriedCall,
  decision: Decision | undefined,
): TemplateResult {
  const { trial } = workspace;
  const setEarlier = (earlier: TriedCall[], say: string) => (): void => {
    trial.earlier = earlier;
    workspace.announcement = say;
    workspace.refresh();
  };
  const count = trial.earlier.length;
  const effect = decision && changeWords(decision);
  const lead = effect
    ? `Sent${count > 0 ? " now" : ""}, this call ${effect}.`
    : count === 0 && "Send a call to move records, sequences and state on, and see what the next one gets.";
  return html`<div class="stack tight progress">
      ${lead ? html`<p class="muted small">${lead}</p>` : nothing}
      <div class="row wrap">
        ${button("Send this call", setEarlier([...trial.earlier, call], `Call ${count + 1} sent`), { look: effect ? "small primary" : "small", disabled: !decision })}
        ${button("Start over", setEarlier([], "Started over"), { look: "quiet small", disabled: count === 0 })}
      </div>
    </div>
    ${count > 0 ? history(workspace) : nothing}`;
}

/** What became of a call, in a few words. */
export function outcomeWords(decision: Decision): { tone: Tone; words: string } {
  if (decision.outcome === "case") {
    return { tone: "good", words: `Case ${(decision.case ?? 0) + 1} answers: ${caseTitle(decision.label)}` };
  }
  if (decision.outcome === "otherwise") return { tone: "plain", words: "No case fits, so Otherwise answers" };
  return { tone: "warn", words: "This set has no answer" };
}
