import { html, nothing, type TemplateResult } from "lit";
import type { Check } from "toolmock";
import { icon } from "../../ui/index.js";
import { sentence } from "./notes.js";

const SUBJECTS: Record<Check["kind"], string> = {
  when: "",
  raw: "Raw match",
  whenState: "State",
  times: "Times",
  where: "",
  records: "Table",
};

/** Shows whether a check held and why. `withValue` also shows the value that the call had. */
export function checkNote(check: Check, withValue = true): TemplateResult {
  const isCondition = check.kind === "when" || check.kind === "where";
  const subject = isCondition ? "" : `${[SUBJECTS[check.kind], check.arg].filter(Boolean).join(" ")}: `;
  const showsActual = withValue && check.actual !== undefined && check.kind !== "times";
  const showsExpected = showsActual && !check.holds && check.kind !== "when" && check.expected !== undefined;
  return html`<p class="note verdict ${check.holds ? "good" : "bad"}">
    ${icon(check.holds ? "check" : "close")}
    <span>
      <b>${subject}${check.holds ? "Held" : "Failed"}.</b>
      ${showsActual ? html`Got <code>${check.actual}</code>${showsExpected ? html`, needs <code>${check.expected}</code>` : nothing}.` : nothing}
      <span class="muted">${sentence(check.reason)} ${check.hint ? sentence(check.hint) : nothing}</span>
    </span>
  </p>`;
}

/** A condition in a closed case, with its verdict while a call is being tried. */
export function checkChip(words: unknown, check?: Check): TemplateResult {
  if (!check) return html`<span class="chip">${words}</span>`;
  return html`<span
    class="chip ${check.holds ? "good" : "bad"}"
    title=${sentence(check.hint ?? check.reason)}
  >
    ${icon(check.holds ? "check" : "close")}<span class="visually-hidden"
      >${check.holds ? "Held:" : "Failed:"}</span
    >
    ${words}
    ${check.parts || check.kind === "records" ? nothing : html`<span class="actual">${check.actual === undefined ? "not given" : html`got <code>${check.actual}</code>`}</span>`}
  </span>`;
}
