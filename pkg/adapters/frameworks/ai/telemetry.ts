// SDK 7 tells its telemetry integrations of every run, whatever callbacks the run has, and lets them stop a tool.
// SDK 6 has no such means, so there the observer does all the watching.

import * as sdk from "ai";
import type { Session } from "../../../session/session.js";
import { guarding, guardsOf } from "../nested-runs.js";
import { checkProviderTool } from "../provider-tools.js";
import { beforeUnwrappedCall } from "../unwrapped.js";
import { type ObservedStep, observeStep } from "./steps.js";

interface RunTool {
  execute?: object | undefined;
  onInputAvailable?: object | undefined;
}

interface RunEvent {
  callId: string;
  tools?: Record<string, RunTool>;
  recordOutputs?: boolean;
}

interface Execution extends RunEvent {
  execute(): unknown;
  toolCall: { toolName: string; toolCallId: string };
}

/** The session behind each mocked tool's `execute` and `onInputAvailable`. */
export const sessionsByFunction: WeakMap<object, Session> = new WeakMap();

export function sessionOfTool(tool: RunTool | undefined): Session | undefined {
  return sessionsByFunction.get(tool?.execute ?? {}) ?? sessionsByFunction.get(tool?.onInputAvailable ?? {});
}

/** The runs that some mocks guard, by their id. */
const runs = new Map<string, { sessions: Session[]; tools: Record<string, RunTool> }>();

const INTEGRATION = {
  onStart: noteTools,
  onStepStart: noteTools,
  executeLanguageModelCall({ callId, execute }: Execution) {
    const { sessions = [], tools = {} } = runs.get(callId) ?? {};
    for (const session of sessions)
      for (const [name, tool] of Object.entries(tools)) checkProviderTool(session, name, Object(tool));
    return execute();
  },
  executeTool({ callId, toolCall: { toolName, toolCallId }, execute }: Execution) {
    const run = runs.get(callId);
    if (!run) return execute();
    if (!sessionOfTool(run.tools[toolName]))
      for (const session of run.sessions) beforeUnwrappedCall(session, toolName, toolCallId);
    return guarding(run.sessions, execute);
  },
  onStepEnd(step: RunEvent & ObservedStep) {
    // Without outputs, each step would seem to have no calls.
    if (step.recordOutputs === false) return;
    for (const session of runs.get(step.callId)?.sessions ?? []) observeStep(session, step);
  },
  onEnd: forgetRun,
  onAbort: forgetRun,
  onError: forgetRun,
};

function noteTools({ callId, tools }: RunEvent): void {
  // A run whose telemetry records no inputs does not show its tools.
  if (!tools) return;
  const own = Object.values(tools).flatMap((tool) => sessionOfTool(tool) ?? []);
  const sessions = guardsOf([...own, ...(runs.get(callId)?.sessions ?? [])]);
  if (sessions.length > 0) runs.set(callId, { sessions, tools });
}

function forgetRun({ callId }: RunEvent): void {
  runs.delete(callId);
}

let isRegistered = false;

export function listenToRuns(): void {
  if (!isRegistered) Object(sdk).registerTelemetry?.(INTEGRATION);
  isRegistered = true;
}
