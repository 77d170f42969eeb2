import type {
  CallEvent,
  ChangedField,
  ChangedFields,
  ModelEvent,
  TimelineEvent,
} from "../../timeline/types.js";
import { html, type Markup, preformatted } from "./markup.js";

const TONES: Record<CallEvent["outcome"], string> = {
  success: "",
  error: "gap",
  blocked: "bad",
  pending: "gap",
};

export function timelineHtml(events: readonly TimelineEvent[]): Markup {
  if (events.length === 0) return html`<p class="quiet">No tool was called.</p>`;
  const steps = events.map((event) => {
    if (event.kind === "note") return html`<li class="note">${event.text}</li>`;
    return event.kind === "call" ? call(event) : turn(event);
  });
  return html`<ol class="timeline">
    ${steps}
  </ol>`;
}

function turn({ number, summary, source, problem }: ModelEvent): Markup {
  return html`<li class="turn">
    <span class="number">${number}</span>
    <span class="name">model</span>
    <span class="said">${oneLine(summary)}</span>
    <span class="by">${source}</span>
    ${problemBox(problem)}
  </li>`;
}

function call(event: CallEvent): Markup {
  const tone = event.problem === undefined ? TONES[event.outcome] : "bad";
  return html`<li>
    <span class="number ${tone || "mock"}">${event.number}</span>
    <code class="name">${event.tool}</code>
    <span class="said">
      <code>${oneLine(event.rawArgs)}</code>
      <code class="result ${tone}">${oneLine(event.result)}</code>
    </span>
    <span class="by">${event.answeredBy}</span>
    ${problemBox(event.problem)} ${event.changes.map(row)}
  </li>`;
}

function problemBox(problem: string | undefined): Markup | false {
  return problem !== undefined && html`<div class="problem">${preformatted(problem)}</div>`;
}

function row({ table, key, change, fields }: ChangedFields): Markup {
  return html`<table class="row">
    <thead>
      <tr>
        <th scope="col"><code>${table} ${key}</code> <span class="quiet">${change}</span></th>
        <th scope="col">${fields.length > 0 && "Before"}</th>
        <th scope="col">${fields.length > 0 && "After"}</th>
      </tr>
    </thead>
    <tbody>
      ${fields.map(field)}
    </tbody>
  </table>`;
}

function field({ path, before, after }: ChangedField): Markup {
  return html`<tr>
    <th scope="row"><code>${path}</code></th>
    <td>${before === undefined ? "–" : html`<del>${before}</del>`}</td>
    <td>${after === undefined ? "–" : html`<ins>${after}</ins>`}</td>
  </tr>`;
}

function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, " ");
}
