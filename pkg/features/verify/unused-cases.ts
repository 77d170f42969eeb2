import { plural } from "../../base/wording.js";
import type { CaseUsage } from "../../engine/generated/types.js";
import type { Conversation, VerifyOptions } from "./types.js";

const MAX_LISTED = 50;

export function unusedCases({ usage }: Conversation, { requireCasesUsed: wanted }: VerifyOptions): string[] {
  if (!wanted) return [];
  if (wanted !== true && !Array.isArray(wanted)) {
    throw new TypeError("requireCasesUsed takes true, or a list of tool names.");
  }
  const cases = usage().filter(({ tool }) => wanted === true || wanted.includes(tool));
  const strangers = wanted === true ? [] : wanted.filter((name) => !cases.some(({ tool }) => tool === name));
  const unused = cases.filter(({ uses }) => uses === 0);
  return [
    ...strangers.map((name) => `requireCasesUsed names ${JSON.stringify(name)}, which has no cases.`),
    ...(unused.length > 0 ? [list(unused)] : []),
  ];
}

function list(unused: readonly CaseUsage[]): string {
  const lines = unused.slice(0, MAX_LISTED).map(describe);
  if (unused.length > MAX_LISTED) lines.push(`and ${unused.length - MAX_LISTED} more`);
  return [`${plural(unused.length, "case")} answered no call:`, ...lines].join("\n  ");
}

function describe(usage: CaseUsage): string {
  const label = usage.label === undefined ? "" : ` (${JSON.stringify(usage.label)})`;
  if (usage.stub !== undefined) return `${JSON.stringify(usage.tool)}: the stub${label} at ${usage.stub}`;
  const step = usage.step === undefined ? "" : `, in step ${JSON.stringify(usage.step)}`;
  return `${JSON.stringify(usage.tool)}: case ${usage.case}${label} of set ${JSON.stringify(usage.set)}${step}`;
}
