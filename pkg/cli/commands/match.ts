import { createInterface } from "node:readline";
import type { Command } from "commander";
import type { Mocks } from "../../api/types.js";
import { ToolmockError, unusable } from "../../base/errors.js";
import { print } from "../../base/terminal.js";
import { plural } from "../../base/wording.js";
import { parseCallLine } from "../../engine/documents.js";
import type { Decision } from "../../engine/generated/types.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import { formatDiagnostic, placeInFile } from "../../node/diagnostics.js";
import { sessionOf } from "../../session/session.js";
import { EXIT } from "../exit.js";
import { filesArgument, openFiles, toolsOption } from "../flags.js";

interface Flags {
  tools?: string;
  tool?: string;
  args?: string;
  step?: string;
  explain?: boolean;
  json?: boolean;
}

const HOW_TO_CALL = `Give --tool NAME and --args JSON, or pipe in one call a line: {"tool": "NAME", "args": {}}.`;

export function addMatch(program: Command): void {
  program
    .command("match")
    .description("answer one call, or JSON Lines of calls from standard input")
    .addArgument(filesArgument())
    .addOption(toolsOption())
    .option("--tool <name>", "the tool that is called")
    .option("--args <json>", "its arguments, as the model sent them")
    .option("--step <name>", "start in this step of the scenario")
    .option("--explain", "say why each call got its answer")
    .option("--json", "print each decision as a line of JSON")
    .action(match);
}

async function match(files: string[], flags: Flags): Promise<void> {
  if (flags.tool === undefined && (flags.args !== undefined || process.stdin.isTTY)) {
    throw unusable(`no tool is named. ${HOW_TO_CALL}`);
  }
  const mocks = openFiles(files, {}, flags.tools).load();
  mocks.step(flags.step ?? null);
  if (flags.tool === undefined) await answerLines(mocks, flags);
  else await answer(mocks, flags.tool, flags.args, flags);
}

/** The lines are one conversation, so it stops at a line that it cannot use: later answers could be wrong. */
async function answerLines(mocks: Mocks, flags: Flags): Promise<void> {
  let line = 0;
  let calls = 0;
  // Latin-1 keeps each line's bytes for the engine, which names an encoding that is not UTF-8.
  const input = process.stdin.setEncoding("latin1");
  for await (const text of createInterface({ input, crlfDelay: Infinity })) {
    line += 1;
    const bytes = Buffer.from(text, "latin1");
    if (bytes.toString().trim() === "") continue;
    try {
      const { tool, args, step } = parseCallLine(bytes);
      if (step) mocks.step(step.name ?? null);
      if (tool === undefined) continue;
      await answer(mocks, tool, args, flags);
      calls += 1;
    } catch (error) {
      throw atLine(error, line);
    }
  }
  if (calls === 0) throw unusable(`standard input holds no call. ${HOW_TO_CALL}`);
}

function atLine(error: unknown, line: number): unknown {
  if (error instanceof MockSetError) {
    const origin = { file: "stdin", pointer: "", line, column: 1 };
    const found = error.diagnostics.map((diagnostic) => formatDiagnostic(placeInFile(diagnostic, origin)));
    return unusable([`line ${line} of standard input is not a call.`, ...found].join("\n"));
  }
  return error instanceof ToolmockError
    ? unusable(`line ${line} of standard input: ${error.message}`)
    : error;
}

async function answer(
  mocks: Mocks,
  tool: string,
  args: string | undefined,
  { explain, json }: Flags,
): Promise<void> {
  // The call is explained first, because making it advances sequences and state.
  const explanation = explain ? mocks.explain(tool, args) : undefined;
  const session = sessionOf(mocks);
  const call = session.call(tool, args, "direct");
  await session.compute(call, undefined);
  const { decision } = call;
  if (!decision.response) process.exitCode = EXIT.no;
  if (json) print(JSON.stringify({ ...explanation, ...decision }));
  else print([explanation?.text ?? headline(decision), decision.response?.body].filter(Boolean).join("\n"));
}

function headline(decision: Decision): string {
  const { tool, response, malformedArgs } = decision;
  const notes = [
    malformedArgs && "the arguments are not a JSON object",
    response?.status && `status ${response.status}`,
    response?.fault ? `${response.fault} fault` : response?.isError && "an error",
    response?.delayMs && `after ${response.delayMs} ms`,
    decision.changes && `changed ${plural(decision.changes.length, "record")}`,
  ].filter(Boolean);
  const hint = response ? "" : ". Add --explain to see why.";
  return `${tool}: ${source(decision)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}${hint}`;
}

function source({ outcome, set, step, label, case: index }: Decision): string {
  const ofSet = `of set ${JSON.stringify(set)}${step === undefined ? "" : ` in step ${JSON.stringify(step)}`}`;
  return {
    case: `case ${index}${label === undefined ? "" : ` ${JSON.stringify(label)}`} ${ofSet}`,
    otherwise: `otherwise ${ofSet}`,
    policy: "the policy's response",
    live: "not mocked, and would go live",
    blocked: "blocked",
  }[outcome];
}
