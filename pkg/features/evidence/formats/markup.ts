import { printable } from "../../../base/wording.js";

/** Text that is already HTML, and so is not escaped again. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = string | number | Markup | false | undefined | readonly Part[];

/** A template tag that escapes every string put into it. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(written)));
}

/** Text whose line breaks and indentation are kept. */
export function preformatted(text: string): Markup {
  return new Markup(`<pre>${text.split("\n").map(written).join("&#10;")}</pre>`);
}

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === "number") return String(part);
  if (typeof part !== "string") return part ? part.map(written).join("") : "";
  return printable(part).replaceAll(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);
}
