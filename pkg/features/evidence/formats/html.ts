import { plural } from "../../../base/wording.js";
import { gapsOf } from "../not-proved.js";
import type { EvidenceReport, ToolEvidence } from "../types.js";
import { runSections } from "./html-runs.js";
import { STYLE } from "./html-style.js";
import { html, Markup } from "./markup.js";
import { modelSentences } from "./run-wording.js";
import {
  breakdown,
  caseName,
  casesUsed,
  changedRecords,
  EFFECT,
  figure,
  HANDLING,
  RECORDS,
  RECORDS_NOTE,
  SELECTION,
  SELECTION_NOTE,
  summary,
} from "./sections.js";

type Entry = [name: string, tool: ToolEvidence];

/** One page with no script, which fetches nothing. */
export function toHtml(report: EvidenceReport): string {
  const tools = Object.entries(report.tools);
  const runs = runSections(report);
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>toolmock report</title>
        ${new Markup(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main>
          <h1>toolmock report</h1>
          <p class="quiet">${summary(report)}</p>
          ${report.model && html`<p class="quiet">${modelSentences(report.model).join(" ")}</p>`}
          ${
            runs.length > 0 &&
            html`<nav aria-label="Sections">
              ${runs.map(({ id, title, count, hasFailed }) => html`<a href="#${id}" class="${hasFailed && "bad"}">${title} <b>${count}</b></a>`)}
              <a href="#evidence">Tool evidence <b>${plural(tools.length, "tool")}</b></a>
            </nav>`
          }
          ${runs.map(
            ({ id, title, cards }) =>
              html`<section>
                <h2 class="part" id="${id}">${title}</h2>
                ${cards}
              </section>`,
          )}
          <h2 class="part" id="evidence">Tool evidence</h2>
          ${
            report.notProved.length > 0 &&
            html`<section class="gaps">
              <h3>Not proved</h3>
              ${list(report.notProved)}
            </section>`
          }
          ${grid(tools)}
          <p class="quiet">
            A level is the best that any one call reached. The numbers count calls, and probes under “Effect
            confirmed”.
          </p>
          <p class="quiet"><strong>${SELECTION}</strong> ${SELECTION_NOTE}</p>
          ${records(changedRecords(report))} ${tools.map(details)}
        </main>
      </body>
    </html>`;
  return `${page.text.replaceAll(/\n\s+/g, "\n")}\n`;
}

function list(items: readonly string[]): Markup {
  return html`<ul>
    ${items.map((item) => html`<li>${item}</li>`)}
  </ul>`;
}

const TOOL_COLUMNS = ["Tool", "Level", "Calls", "Unanswered"];
const HANDLING_COLUMNS = ["Success", "Error", "Timeout", "Malformed", "Layer faked", "Cases used"];
const EFFECT_COLUMNS = ["Executed", "Failed", "Effect confirmed"];

function grid(tools: readonly Entry[]): Markup {
  const groups = [TOOL_COLUMNS, HANDLING_COLUMNS, EFFECT_COLUMNS];
  return html`<div class="frame" role="region" aria-label="Evidence by tool" tabindex="0">
    <table class="grid">
      ${groups.map(({ length }) => html`<colgroup span="${length}"></colgroup>`)}
      <thead>
        <tr>
          <td colspan="${TOOL_COLUMNS.length}"></td>
          <th scope="colgroup" colspan="${HANDLING_COLUMNS.length}">${HANDLING}</th>
          <th scope="colgroup" colspan="${EFFECT_COLUMNS.length}">${EFFECT}</th>
        </tr>
        <tr>
          ${groups.flat().map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${tools.map(gridRow)}
      </tbody>
    </table>
  </div>`;
}

function gridRow([name, tool]: Entry, index: number): Markup {
  const { outcomes, probes, level, mayWrite } = tool;
  const cell = (text: string, tone = "") => html`<td class="${text ? tone : "quiet"}">${text || "–"}</td>`;
  const count = (value: number, tone = "") => cell(value > 0 ? figure(value) : "", tone);
  const confirmed = () => {
    if (probes.refuted > 0)
      return cell(`${figure(probes.confirmed)}, refuted ${figure(probes.refuted)}`, "bad");
    return probes.confirmed === 0 && mayWrite && tool.calls > 0
      ? cell("none", "gap")
      : count(probes.confirmed, "real");
  };
  return html`<tr>
    <th scope="row">
      <a href="#tool-${index}">${name}</a><small>${mayWrite ? "may write" : "read-only"}</small>
    </th>
    <td><span class="level ${level}">${level}</span></td>
    ${count(tool.calls)} ${count(outcomes.unanswered + outcomes.pending, "bad")}
    ${Object.values(tool.exercised).map((value) => count(value, "mock"))} ${cell(breakdown(tool.layers))}
    ${cell(casesUsed(tool))} ${count(outcomes.executed, "real")} ${count(outcomes.failed, "bad")}
    ${confirmed()}
  </tr>`;
}

function records([headings, ...rows]: string[][]): Markup | false {
  if (!headings) return false;
  return html`<section class="tool">
    <h3>${RECORDS}</h3>
    <p class="quiet">${RECORDS_NOTE}</p>
    <table class="records">
      <tr>
        ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
      </tr>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </table>
  </section>`;
}

function details([name, tool]: Entry, index: number): Markup {
  const { effect, handling } = gapsOf(name, tool);
  const cases = tool.cases.map(
    (entry) =>
      html`<tr>
        <td>${caseName(entry)}</td>
        <td><code>${entry.when || "any call"}</code></td>
        <td class="${entry.uses === 0 && "gap"}">${entry.uses === 0 ? "unused" : figure(entry.uses)}</td>
      </tr>`,
  );
  return html`<section class="tool" id="tool-${index}">
    <h3><code>${name}</code> <span class="level ${tool.level}">${tool.level}</span></h3>
    ${tool.calls > 0 && html`<p class="quiet">Calls: ${breakdown(tool.outcomes)}</p>`}
    ${effect.length > 0 && [html`<h4>${EFFECT}</h4>`, list(effect)]}
    ${handling.length > 0 && [html`<h4>${HANDLING}</h4>`, list(handling)]}
    ${
      cases.length > 0 &&
      html`<details>
        <summary>Cases used: ${casesUsed(tool)}</summary>
        <table class="cases">
          <tr>
            <th scope="col">Case</th>
            <th scope="col">Needs</th>
            <th scope="col">Uses</th>
          </tr>
          ${cases}
        </table>
      </details>`
    }
  </section>`;
}
