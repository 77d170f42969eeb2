// How the error of a failed run is shown beside its timeline.

import { indent } from "../../base/wording.js";
import type { SessionCredentials } from "../../session/credentials.js";
import { clipped } from "./shorten.js";
import type { Timeline } from "./types.js";

const MAX_ERROR_LINES = 12;
const MAX_LINE = 300;
// oxlint-disable-next-line no-control-regex -- Test runners colour their messages.
const COLOUR = /\u001b\[[\d;]*m/g;

/** The start of what was thrown, without credentials. */
export function errorExcerpt(error: unknown, credentials: SessionCredentials): string {
  const { message = error } = Object(error) as { message?: unknown };
  const text = typeof message === "object" ? Object.prototype.toString.call(message) : String(message);
  const lines = credentials
    .clean(text.replaceAll(COLOUR, ""))
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "");
  const shown = lines.slice(0, MAX_ERROR_LINES).map((line) => clipped(line, MAX_LINE));
  return [...shown, ...(lines.length > shown.length ? ["…"] : [])].join("\n") || "(no message)";
}

export function headedTimeline({ text }: Timeline): string {
  return `What the agent did:\n${indent(text, 2)}`;
}

/** Some reporters print an error's message and others its stack, so the timeline goes into both. */
export function addTimelineToError(error: unknown, timeline: Timeline): void {
  const { message, stack } = Object(error) as Error;
  if (typeof message !== "string") return;
  const longer = `${message.trimEnd()}\n\n${headedTimeline(timeline)}\n`;
  // Unlike an assignment, Reflect.set does not throw for a read-only message, such as a DOMException's.
  Reflect.set(error as Error, "message", longer);
  if (typeof stack !== "string") return;
  // The stack of a Vitest timeout lacks its message.
  const hasMessage = message !== "" && stack.includes(message);
  Reflect.set(error as Error, "stack", hasMessage ? stack.replace(message, () => longer) : longer + stack);
}
