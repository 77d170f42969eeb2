// Puts the steps of traces in order. An exporter writes them as they end, or newest first, with runs mixed.

import type { Span } from "../../engine/spans.js";
import type { TranscriptCall } from "./pairing.js";
import type { Log, Step, ToolEvent } from "./reader.js";

/** `callsIn` gives the calls in one answer of the model, without adding them to the log. */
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
