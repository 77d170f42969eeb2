import { isBytes } from "../../base/json-text.js";
import { isObject } from "../../base/objects.js";
import { printNote } from "../../base/terminal.js";
import type { ResponseContext } from "../../engine/functions.js";
import type { MockResponse } from "../../engine/generated/types.js";
import type { MockCase } from "../../engine/mock-set.js";
import { isThenable } from "../../session/compute.js";
import type { Session } from "../../session/session.js";

/** What `mocks.on` was given, and where. */
export interface StubStart {
  tool: string;
  when: unknown;
  more: unknown;
  place: string;
}

type Finish<Owner> = (...answers: unknown[]) => Owner;

/** `mocks.on`. The stub is added once it has its answer, and `owner` is then returned. */
export function startStub<Owner>(
  session: Session,
  owner: Owner,
  { tool, when, more = {}, place }: StubStart,
): { reply: Finish<Owner>; respond: Finish<Owner> } {
  if (typeof tool !== "string") throw new TypeError("on() takes a tool's name or a route, as text.");
  if (!isObject(more) || "respond" in more || "when" in more) {
    throw new TypeError(
      'The third argument of on() holds the fields of a case other than "when" and "respond".',
    );
  }
  const started = { tool, place, isFinished: false };
  session.startedStubs = [...session.startedStubs.filter(({ isFinished }) => !isFinished), started];

  function finish(responses: () => unknown[]): Owner {
    if (started.isFinished)
      throw new TypeError(
        "This stub has its answer already. For a sequence, give all the answers in one call.",
      );
    // A stub that is refused throws here, and need not fail verify() too.
    started.isFinished = true;
    const [first = {}, ...later] = responses();
    const mockCase = { ...(more as object), when, respond: later.length > 0 ? [first, ...later] : first };
    const { warnings } = addStub(session, tool, mockCase as MockCase, place);
    for (const warning of warnings) printNote(`toolmock: ${warning}`);
    return owner;
  }
  return {
    reply: (...values) => finish(() => values.map(replyWith)),
    respond: (...responses) => finish(() => responses),
  };
}

export function addStub(
  session: Session,
  tool: string,
  mockCase: MockCase | string,
  place: string,
): { tool: string; warnings: string[] } {
  const added = session.engine.addStub(tool, mockCase, place);
  session.onStub?.(added.tool);
  return added;
}

function replyWith(value: unknown): unknown {
  if (typeof value !== "function") return responseOf(value);
  return (args: unknown, context: ResponseContext) => {
    const result: unknown = value(args, context);
    return isThenable(result) ? result.then(responseOf) : responseOf(result);
  };
}

/** What to use for a value that JSON would write as `{}`, by its kind. */
const INSTEAD: Record<string, string> = {
  Error: 'respond({ isError: true, text: "…" })',
  Promise: "an async function",
  Response: "respond({ status, json })",
  Map: "Object.fromEntries()",
  Set: "a list",
  bytes: "respond({ base64 })",
};

function responseOf(value: unknown): MockResponse {
  const kind = isBytes(value) ? "bytes" : Object.prototype.toString.call(value).slice(8, -1);
  if (Object.hasOwn(INSTEAD, kind))
    throw new TypeError(`reply() takes text or JSON, and no ${kind}. Use ${INSTEAD[kind]}.`);
  if (value === undefined) return {};
  return typeof value === "string" ? { text: value } : { json: value };
}
