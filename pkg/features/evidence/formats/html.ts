import { printable } from "../../../base/wording.js";
import { gapsOf } from "../not-proved.js";
import type { EvidenceReport, ToolEvidence } from "../types.js";
import { STYLE } from "./html-style.js";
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

/** Text that `html` made, and so need not escape. */
class Markup {
  constructor(readonly text: string) {}
}

type Part = string | Markup | false | readonly Part[];

function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(written)));
}

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part !== "string") return part ? part.map(written).join("") : "";
  return printable(part).replaceAll(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

type Entry = [name: string, tool: ToolEvidence];

/** One page with no script, which fetches nothing. */
export function toHtml(report: EvidenceReport): string {
  const tools = Object.entries(report.tools);
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>Tool evidence</title>
        ${new Markup(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main>
          <h1>Tool evidence</h1>
          <p class="quiet">${summary(report)}</p>
          ${
            report.notProved.length > 0 &&
            html`<section class="gaps">
              <h2>Not proved</h2>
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
      ${groups.map(({ length }) => html`<colgroup span="${String(length)}"></colgroup>`)}
      <thead>
        <tr>
          <td colspan="${String(TOOL_COLUMNS.length)}"></td>
          <th scope="colgroup" colspan="${String(HANDLING_COLUMNS.length)}">${HANDLING}</th>
          <th scope="colgroup" colspan="${String(EFFECT_COLUMNS.length)}">${EFFECT}</th>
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
      <a href="#tool-${String(index)}">${name}</a><small>${mayWrite ? "may write" : "read-only"}</small>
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
    <h2>${RECORDS}</h2>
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
  return html`<section class="tool" id="tool-${String(index)}">
    <h2><code>${name}</code> <span class="level ${tool.level}">${tool.level}</span></h2>
    ${tool.calls > 0 && html`<p class="quiet">Calls: ${breakdown(tool.outcomes)}</p>`}
    ${effect.length > 0 && [html`<h3>${EFFECT}</h3>`, list(effect)]}
    ${handling.length > 0 && [html`<h3>${HANDLING}</h3>`, list(handling)]}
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
