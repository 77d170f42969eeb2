// The part of the HTML report that shows failed tests, sweeps and pass rates.

import { plural } from "../../../base/wording.js";
import type { TimelineEvent } from "../../timeline/types.js";
import type {
  FailedTest,
  PassRateEvidence,
  RunResults,
  SweepEvidence,
  SweepRunEvidence,
  TestName,
} from "../types.js";
import { timelineHtml } from "./html-timeline.js";
import { html, type Markup, preformatted } from "./markup.js";
import {
  passRateHeadline,
  pathText,
  percent,
  runNumbers,
  SWEEP_OUTCOMES,
  sweepGrid,
  sweepHeadline,
} from "./run-wording.js";

/** Only the first few timelines of a list start open, so that a long page can still be scanned. */
const MOST_OPEN = 3;

const SWEEP_TONES: Record<SweepRunEvidence["outcome"], string> = {
  passed: "mock",
  failed: "bad",
  notReached: "quiet",
};

export interface RunSection {
  id: string;
  title: string;
  /** Such as "1 of 2 failed". */
  count: string;
  hasFailed: boolean;
  cards: Markup[];
}

export function runSections({ failedTests = [], sweeps = [], passRates = [] }: RunResults): RunSection[] {
  const verdict = (results: readonly { ok: boolean }[]) => {
    const failed = results.filter(({ ok }) => !ok).length;
    return {
      count: failed > 0 ? `${failed} of ${results.length} failed` : `${results.length} passed`,
      hasFailed: failed > 0,
    };
  };
  const sections = [
    {
      id: "failed",
      title: "Failed tests",
      count: String(failedTests.length),
      hasFailed: true,
      cards: failedTests.map(failedTest),
    },
    { id: "sweeps", title: "Fault sweeps", ...verdict(sweeps), cards: sweeps.map(sweep) },
    { id: "rates", title: "Pass rates", ...verdict(passRates), cards: passRates.map(passRate) },
  ];
  return sections.filter(({ cards }) => cards.length > 0);
}

function heading(test: TestName | undefined, unnamed: string, ok: boolean): Markup {
  return html`<span class="level ${ok ? "mock" : "bad"}">${ok ? "passed" : "failed"}</span>
    <strong>${test?.name ?? unnamed}</strong> <span class="quiet">${test?.file}</span>`;
}

function failure(error: string | undefined, events: readonly TimelineEvent[]): Markup {
  return html`${error !== undefined && html`<div class="problem">${preformatted(error)}</div>`}
  ${timelineHtml(events)}`;
}

function disclosure(kind: string, isOpen: boolean, summary: Markup, body: Markup): Markup {
  return html`<details class="${kind}" ${isOpen && "open"}>
    <summary>${summary}</summary>
    ${body}
  </details>`;
}

function failedTest({ test, error, events }: FailedTest, index: number): Markup {
  return disclosure("card", index < MOST_OPEN, heading(test, "", false), failure(error, events));
}

function sweep(evidence: SweepEvidence, index: number): Markup {
  const { faults, rows } = sweepGrid(evidence);
  const shown = evidence.runs.filter(({ events }) => events !== undefined);
  const failed = shown.filter(({ outcome }) => outcome === "failed");
  const anchors = new Map(shown.map((run, number) => [run, `sweep-${index}-${number}`]));

  function cell(run: SweepRunEvidence | undefined): Markup {
    if (!run) return html`<td class="quiet">–</td>`;
    const differs = run.changes !== undefined;
    const text = SWEEP_OUTCOMES[run.outcome] + (differs ? "*" : "");
    const tone = run.outcome === "passed" && differs ? "gap" : SWEEP_TONES[run.outcome];
    return html`<td class="${tone}">
      ${anchors.has(run) ? html`<a href="#${anchors.get(run)}">${text}</a>` : text}
    </td>`;
  }

  function detail(run: SweepRunEvidence): Markup {
    const summary = html`<code>${run.call}</code>, ${run.fault}
      <span class="quiet"
        >${run.outcome === "failed" ? "failed" : "differs"}${run.changes && `: ${run.changes}`}</span
      >`;
    // A browser opens a closed <details> when a link leads to something inside it.
    const body = html`<div id="${anchors.get(run)}">${failure(run.error, run.events!)}</div>`;
    return disclosure("run", failed.slice(0, MOST_OPEN).includes(run), summary, body);
  }

  return html`<article class="card">
    <h3>${heading(evidence.test, `Sweep ${index + 1}`, evidence.ok)}</h3>
    <p>Fault sweep: ${sweepHeadline(evidence)}</p>
    <div class="scroll" role="region" aria-label="Calls by faults in sweep ${index + 1}" tabindex="0">
      <table class="sweep">
        <tr>
          <th scope="col">Call</th>
          ${faults.map((fault) => html`<th scope="col">${fault}</th>`)}
        </tr>
        ${rows.map(
          ([call, runs]) =>
            html`<tr>
              <th scope="row"><code>${call}</code></th>
              ${runs.map(cell)}
            </tr>`,
        )}
      </table>
    </div>
    ${
      shown.some(({ changes }) => changes !== undefined) &&
      html`<p class="quiet">* Its changes differ from those with no fault (${evidence.changes}).</p>`
    }
    ${[...new Set([...failed, ...shown])].map(detail)}
  </article>`;
}

function passRate(evidence: PassRateEvidence, index: number): Markup {
  const { test, ok, runs, passed, min, interval, paths, failures } = evidence;
  const [low, high] = interval;
  const pathRows = paths.map(
    (path) =>
      html`<tr>
        <td><code>${pathText(path.steps)}</code></td>
        <td>${path.passed} of ${path.runs}</td>
        <td aria-hidden="true">
          <span class="share" style="width: ${(100 * path.runs) / runs}%"
            ><span style="width: ${(100 * path.passed) / path.runs}%"></span
          ></span>
        </td>
      </tr>`,
  );
  const causes = failures.map((cause, number) => {
    const summary = html`${plural(cause.runs.length, "run")} failed like this
      <span class="quiet">${runNumbers(cause.runs)}</span>`;
    return disclosure("run", !ok && number < MOST_OPEN, summary, failure(cause.error, cause.events));
  });
  return html`<article class="card">
    <h3>${heading(test, `Pass rate ${index + 1}`, ok)}</h3>
    <div class="rate ${ok ? "" : "short"}" aria-hidden="true">
      <b>${percent(passed / runs)}</b>
      <span class="scale">
        <span class="interval" style="left: ${100 * low}%; width: ${100 * (high - low)}%"></span>
        <span class="point" style="left: ${(100 * passed) / runs}%"></span>
        <span class="min ${min < 0.5 && "low"}" style="left: ${100 * min}%"
          ><span>minimum ${percent(min)}</span></span
        >
      </span>
    </div>
    <p>${passRateHeadline(evidence)}</p>
    <table class="paths">
      <thead>
        <tr>
          <th scope="col">Path</th>
          <th scope="col" colspan="2">Passed</th>
        </tr>
      </thead>
      <tbody>
        ${pathRows}
      </tbody>
    </table>
    ${causes}
  </article>`;
}
