// `mockTools` sees one object of tools, but a run also has toolsets, sub-agents and workflows. Mastra's hooks do not
// reach into sub-agents. So the method that gathers a run's tools is wrapped, once. It behaves as before in a run that
// has no mocked tool.

import { Agent } from "@mastra/core/agent";
import { ToolmockError } from "../../../base/errors.js";
import { answer } from "../../../features/functions/answer.js";
import type { LiveRun } from "../../../features/functions/live.js";
import type { Session } from "../../../session/session.js";
import { copyWith } from "../copy.js";
import { guarding, guardsOf } from "../nested-runs.js";
import { checkProviderTool } from "../provider-tools.js";
import { beforeUnwrappedCall, mockedTool, noteWrappedCall } from "../unwrapped.js";
import { sessionsByHook } from "./mock-tool.js";

/** A tool as Mastra has prepared it for one run. */
interface RunTool {
  onInputAvailable?: object;
  execute?(input: unknown, call?: { toolCallId?: string; abortSignal?: AbortSignal }): unknown;
}

/** A workflow is also a step, when another workflow holds it. */
interface Step {
  id: string;
  steps?: Record<string, Step>;
  __toolRef?: RunTool;
}

interface MastraAgent {
  convertTools(run: object): Promise<Record<string, RunTool>>;
  listWorkflows(run: object): Promise<Record<string, Step>>;
}

let isInstalled = false;

export function installGuards(): void {
  if (isInstalled) return;
  const prototype = Agent.prototype as MastraAgent;
  const { convertTools } = prototype;
  if (typeof convertTools !== "function") {
    const message = "This release of @mastra/core does not let toolmock see all the tools of a run.";
    throw new ToolmockError(
      "version",
      `${message} It works with 1.85. Mocking the transport works with any.`,
    );
  }
  isInstalled = true;
  prototype.convertTools = async function (run) {
    const tools = await convertTools.call(this, run);
    const sessions = guardsOf(Object.values(tools).flatMap((tool) => sessionOfTool(tool) ?? []));
    if (sessions.length === 0) return tools;
    const hasWorkflows = Object.keys(tools).some((name) => name.startsWith("workflow-"));
    const workflows = hasWorkflows ? await this.listWorkflows(run) : {};
    const entries = Object.entries(tools).map(([name, tool]) => [
      name,
      guarded(sessions, name, tool, workflows[name.replace(/^workflow-/, "")]),
    ]);
    return Object.fromEntries(entries);
  };
}

function sessionOfTool(tool: RunTool | undefined): Session | undefined {
  return sessionsByHook.get(tool?.onInputAvailable ?? {});
}

function guarded(sessions: Session[], name: string, tool: RunTool, workflow: Step | undefined): RunTool {
  for (const session of sessions) checkProviderTool(session, name, tool);
  const { execute } = tool;
  if (!execute) return tool;
  return copyWith(tool, {
    async execute(input, call) {
      const real = () => guarding(sessions, () => execute.call(tool, input, call));
      if (sessionOfTool(tool)) return real();
      const checked = () => {
        for (const session of sessions)
          for (const id of unwrappedSteps(workflow)) beforeUnwrappedCall(session, id, call?.toolCallId);
        return real();
      };
      // Mastra itself makes the tools for sub-agents and workflows, so `mockTools` cannot wrap them.
      const owner = /^(agent|workflow)-/.test(name) && sessions.find((session) => mockedTool(session, name));
      if (owner) {
        noteWrappedCall(owner, name, call?.toolCallId);
        const live = (run: LiveRun) => run.watch(checked);
        return answer(owner, { tool: name, args: input, signal: call?.abortSignal, live }, {});
      }
      for (const session of sessions) beforeUnwrappedCall(session, name, call?.toolCallId);
      return checked();
    },
  } satisfies RunTool);
}

/** The ids of the tools that a workflow has as steps, at any depth, and that `mockTools` did not wrap. */
function unwrappedSteps(step: Step | undefined): string[] {
  if (step?.__toolRef) return sessionOfTool(step.__toolRef) ? [] : [step.id];
  return Object.values(step?.steps ?? {}).flatMap(unwrappedSteps);
}
