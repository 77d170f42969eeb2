// Puts the steps of traces in order. An exporter writes them as they end, or newest first, with runs mixed.

import { member, readSpans, type Span, stringAt, stringOf } from "../../engine/spans.js";
import type { TranscriptCall } from "./pairing.js";
import { type Log, type Result, type ToolEvent, typed } from "./reader.js";
import { functionResponse } from "./readers/gemini.js";
import { toolMessageIn } from "./readers/langchain.js";

/** A span or an observation. */
export interface Step {
  trace: string | undefined;
  /** The conversation that its trace is one turn of. */
  session: string | undefined;
  /** When it began, in any unit that the whole log shares. */
  time: number;
  /** For the run of a tool. */
  event?: ToolEvent;
  /** For a question to a model: the messages sent, and those that came back. */
  input?: Span | undefined;
  output?: Span | undefined;
  /** The model called a tool, but its answer was not logged. */
  hidesCalls?: boolean;
}

/** `callsIn` reads a model's answer by itself. */
export function readSteps(steps: Step[], log: Log, callsIn: (output: Span) => TranscriptCall[]): void {
  const hasToolSteps = steps.some(({ event }) => event);
  for (const run of runsOf(steps)) {
    if (run.some(({ hidesCalls }) => hidesCalls) && !run.some(({ event }) => event))
      log.unread("a span whose model called a tool, without its messages (turn on content capture)");
    if (hasToolSteps) {
      log.nextRun();
      const asked = run.flatMap(({ output }) => (output ? callsIn(output) : []));
      for (const event of withAsked(run, asked)) log.add(event);
    } else {
      // The messages repeat the history, which shows where a run starts.
      for (const { input, output } of run) for (const part of [input, output]) log.visit(part);
    }
  }
}

function runsOf(steps: Step[]): Iterable<Step[]> {
  const sessions = new Map(steps.flatMap(({ trace, session }) => (session ? [[trace, session]] : [])));
  const runs = new Map<string | undefined, Step[]>();
  for (const step of steps.toSorted((a, b) => a.time - b.time || 0)) {
    const run = sessions.get(step.trace) ?? step.trace;
    if (!runs.get(run)?.push(step)) runs.set(run, [step]);
  }
  return runs.values();
}

/** The tools that ran, with the arguments that the model sent, and then the calls that never ran. */
function withAsked(run: Step[], asked: TranscriptCall[]): ToolEvent[] {
  const left = new Set(asked);
  const ran = run.flatMap(({ event }) => {
    if (!event) return [];
    const ofTool = [...left].filter(({ tool }) => tool === event.tool);
    const sent = ofTool.find(({ id }) => id === event.id);
    left.delete(sent ?? (ofTool[0] as TranscriptCall));
    return sent ? { ...event, args: sent.args } : event;
  });
  return [...ran, ...Array.from(left, ({ id, tool, args }) => ({ id, tool, args }))];
}

/** A trace holds most values as JSON inside a string. */
export function unquoted(value: Span | undefined): Span | undefined {
  const text = stringOf(value) ?? "";
  return (/^\s*["[{]/.test(text) && readSpans(text)) || value;
}

/** From a span's own name. Nothing for the span that ADK adds to those of parallel calls. */
export function tracedTool(name = ""): string | undefined {
  const tool = name.replace(/^execute_tool /, "");
  return tool.startsWith("(merged") ? undefined : tool;
}

/** What a traced tool returned. Tracers of LangChain and ADK log the message that was made of it, with the call's id. */
export function tracedResult(tool: string, output: Span): { result: Result; id?: string | undefined } {
  const value = unquoted(output);
  const message = toolMessageIn(value);
  if (message) return message;
  if (value && stringAt(value, "name") === tool && member(value, "response")) return functionResponse(value);
  const text = stringOf(value) ?? stringOf(output);
  return { result: text === undefined ? typed(output) : { text, untyped: true } };
}
