// What each control route does. Bodies stay text on their way to the engine, so that numbers keep their spelling.

import type { Mocks } from "../../api/types.js";
import { ToolmockError, unusable } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import type { ForkOverrides } from "../../engine/inputs.js";
import { editJson } from "../../engine/json-editing.js";
import { member, readSpans, stringOf } from "../../engine/spans.js";
import { addStub } from "../../features/stubs/stub.js";
import { sessionOf } from "../../session/session.js";

export interface ControlRequest {
  mocks: Mocks;
  body: Record<string, unknown>;
  /** The body as it was written. */
  text: string;
  /** The segments of the path after the route's name. */
  parameters: string[];
  signal: AbortSignal;
  /** Serves a fork, and gives its address. */
  serveFork(overrides: ForkOverrides): Promise<string>;
  endFork(): void;
}

/** Each route returns the JSON to answer with. A route that returns nothing answers `{}`. */
export const ROUTES: Record<string, (request: ControlRequest) => unknown> = {
  "POST forks": async (request) => ({ url: await request.serveFork(forkOverrides(request)) }),
  "DELETE fork": ({ endFork }) => endFork(),
  "POST on": stub,
  "POST call": call,
  "POST step"({ mocks, body }) {
    checkOptions("step", body, ["name"]);
    mocks.step(body.name as string | null);
  },
  "POST reset"({ mocks, body }) {
    if (Object.keys(body).length > 0) throw unusable("reset takes no options.");
    mocks.reset();
  },
  "POST verify": verify,
  // Any program on the machine can ask for this, and a failed assertion prints it.
  "GET calls": ({ mocks }) => mocks.calls.map((made) => sessionOf(mocks).credentials.cleanCall(made)),
  "GET changes": ({ mocks }) => mocks.changes(),
  "GET report": ({ mocks }) => mocks.report(),
  "GET records/TABLE": ({ mocks, parameters: [table = ""] }) => mocks.records.list(table),
  "PUT records/TABLE/KEY"({ mocks, parameters: [table = "", key = ""], text }) {
    mocks.records.set(table, key, text);
  },
  "DELETE records/TABLE/KEY": ({ mocks, parameters: [table = "", key = ""] }) => ({
    deleted: mocks.records.delete(table, key),
  }),
};

function forkOverrides({ body, text }: ControlRequest): ForkOverrides {
  if ([body.policy, ...Object.values(Object(body.policies))].includes("live"))
    throw unusable('A control route cannot make a tool "live". Give that policy when the server starts.');
  const sets = member(readSpans(text), "sets");
  if (!sets) return body;
  if (sets.kind !== "array" || sets.children.some(({ kind }) => kind !== "object"))
    throw unusable('"sets" must be a list of the sets themselves. A control route reads no file.');
  return { ...body, sets: sets.children.map(({ source }) => source) };
}

function toolOf({ tool }: ControlRequest["body"]): string {
  if (typeof tool === "string") return tool;
  throw unusable('The body needs "tool": the tool\'s name, as text.');
}

function stub({ mocks, body, text }: ControlRequest): unknown {
  const tool = toolOf(body);
  const mockCase = editJson(text, [{ op: "remove", pointer: "/tool" }]);
  return addStub(sessionOf(mocks), tool, mockCase, "POST /__toolmock/on");
}

async function call({ mocks, body, text, signal }: ControlRequest): Promise<unknown> {
  checkOptions("call", body, ["tool", "args"]);
  const args = member(readSpans(text), "args");
  const session = sessionOf(mocks);
  const made = session.call(toolOf(body), stringOf(args) ?? args?.source ?? body.args, "function");
  await session.compute(made, signal);
  return made.decision;
}

function verify({ mocks, body }: ControlRequest): unknown {
  try {
    mocks.verify(body);
    return { ok: true };
  } catch (error) {
    if (error instanceof ToolmockError && error.code === "verify")
      return { ok: false, message: error.message };
    throw error;
  }
}
