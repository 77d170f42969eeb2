// What to do about each kind of YAML error.

import type { ErrorCode } from "yaml";

/** A fault at an offset of the YAML text. */
export class YamlFault extends Error {
  constructor(
    readonly offset: number,
    message: string,
    readonly help: string,
    readonly code: string = "syntax",
  ) {
    super(message);
  }
}

export const QUOTE_IT = "If it is meant as text, put it in quotes.";
const ALIGN = "Start the members of one object, or the items of one list, in the same column.";
const COLON =
  'Text that holds ": " must be in quotes. Otherwise, a line above may lack its colon or be indented wrongly.';

const HELP: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "In double quotes a backslash starts an escape. Write a pattern or a path in single quotes.",
  BAD_INDENT: `${ALIGN} Close each [ and { that you open.`,
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: COLON,
  BLOCK_IN_FLOW: 'Inside [ ] and { }, text that holds ": " or starts with "- " must be in quotes.',
  MISSING_CHAR: 'Close each quote and bracket, put commas between items, and follow each key with ": ".',
  MULTILINE_IMPLICIT_KEY: COLON,
  MULTIPLE_DOCS: "Put each document in a file of its own.",
  TAB_AS_INDENT: "Indent with spaces.",
  TAG_RESOLVE_FAILED: `A value that starts with ! is a tag. ${QUOTE_IT}`,
};

export function helpFor(code: ErrorCode): string {
  return (
    HELP[code] ?? `${ALIGN} Text that starts with a sign, or holds a bracket or a comma, may need quotes.`
  );
}
