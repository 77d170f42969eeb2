import { html, nothing, type TemplateResult } from "lit";
import type { Decision } from "toolmock";
import { plural, readTranscriptCalls, type TranscriptCall } from "../../../pkg/entries/authoring.js";
import { attempt, type Attempt } from "../../base/attempt.js";
import { memoizeLast } from "../../base/memoize.js";
import { button } from "../controls/buttons.js";
import type { CodeEdit } from "../controls/code.js";
import { checkbox } from "../controls/fields.js";
import { note, shortened } from "../controls/notes.js";
import type { Workspace } from "../state/workspace.js";
import { newCaseButton } from "./new-case.js";
import { differsFromTranscript } from "./recording.js";
import { changedRecords, changeWords, outcomeWords } from "./sent.js";
import "../controls/code.js";

const PAGE = 100;

const callsIn = memoizeLast((text: string) => attempt(() => readTranscriptCalls(text)));

/** Whether a case or Otherwise answers the call, but not as the tool did in the transcript. */
function differs(calls: TranscriptCall[], index: number, { result }: Attempt<Decision>): boolean {
  return (
    result?.response !== undefined &&
    differsFromTranscript(calls, calls[index] as TranscriptCall, result.response)
  );
}

function callItem(
  workspace: Workspace,
  calls: TranscriptCall[],
  index: number,
  decision: Attempt<Decision>,
): TemplateResult {
  const call = calls[index] as TranscriptCall;
  const { result, refusal } = decision;
  const isMocked = workspace.root.get("tools").get(call.tool).exists;
  const inspect = (): void => {
    workspace.trial.load(call, calls.slice(0, index));
    workspace.show({ tool: call.tool, open: result?.case ?? "none" }, "#arguments");
  };
  const isDifferent = differs(calls, index, decision);
  const verdict = result ? outcomeWords(result) : { tone: "bad" as const, words: refusal };
  return html`<li class="stack tight">
    <div class="row">
      <span class="muted small">${index + 1}</span><span class="tool-name clip grow">${call.tool}</span>
      ${isMocked ? html`<button type="button" class="link small" aria-label="Why, for call ${index + 1}" @click=${inspect}>Why</button>` : nothing}
    </div>
    <code class="muted clip" title=${shortened(call.args, 600)}>${shortened(call.args, 200)}</code>
    ${note(verdict.tone, result?.outcome === "blocked" && !isMocked ? "This set does not have the tool" : verdict.words)}
    ${result?.changes ? note("plain", `It ${changeWords(result)}.`) : nothing}
    ${result?.malformedArgs ? note("warn", "Its arguments are not a JSON object.") : nothing}
    ${isDifferent ? note("warn", "That is not what the tool answered in the transcript.") : nothing}
    ${result && (result.outcome !== "case" || isDifferent) ? newCaseButton(workspace, { call, run: calls }, result, `Make it a case: call ${index + 1}`) : nothing}
  </li>`;
}

function callList(workspace: Workspace): unknown {
  const { trial } = workspace;
  if (trial.transcript.trim() === "") {
    return html`<p class="muted">
      Paste an agent run, in any form that toolmock import reads, to see how this set would answer each of its
      calls.
    </p>`;
  }
  const { result: calls, refusal } = callsIn(trial.transcript);
  if (!calls) return note("bad", refusal);
  if (calls.length === 0) return note("warn", "No tool calls were found in this text.");
  const { decisions, changes } = trial.played(workspace.analysis, calls);
  const all = decisions.map((decision, index) => ({ decision, index }));
  const unmatched = all.filter(({ decision }) => decision.result?.outcome !== "case");
  const different = all.filter(
    ({ decision, index }) => decision.result?.outcome === "case" && differs(calls, index, decision),
  );
  const listed = trial.onlyUnmatched ? unmatched : all;
  const filter = (on: boolean): void => {
    trial.onlyUnmatched = on;
    workspace.refresh();
  };
  const more = (): void => {
    trial.pagesShown++;
    workspace.refresh();
  };
  return html`<p role="status">
      <b>${all.length - unmatched.length} of ${plural(all.length, "call")}</b> answered by a
      case${different.length > 0 ? html`, <b>${different.length} of them differently</b> from the transcript` : nothing}
    </p>
    ${checkbox("Show only calls without a case", trial.onlyUnmatched, filter)}
    <ol class="bare-list calls" aria-label="Calls">
      ${listed.slice(0, trial.pagesShown * PAGE).map(({ decision, index }) => callItem(workspace, calls, index, decision))}
    </ol>
    ${listed.length > trial.pagesShown * PAGE ? button("Show more calls", more) : nothing}
    ${changedRecords(workspace, changes, calls)}`;
}

export function transcriptTab(workspace: Workspace): TemplateResult {
  const { trial } = workspace;
  const type = ({ detail }: CodeEdit): void => {
    trial.transcript = detail;
    trial.pagesShown = 1;
    workspace.refresh();
  };
  return html`<toolmock-code
      scratch
      class="transcript"
      label="Transcript"
      placeholder='[{ "role": "user", … }]'
      .value=${trial.transcript}
      @edit=${type}
    ></toolmock-code>
    ${callList(workspace)}`;
}
