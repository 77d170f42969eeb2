// Finds the tool calls in a transcript, however it is wrapped, and pairs each with its result.

import type { MockResponse } from "../../engine/generated/types.js";
import { callIdentity } from "../../engine/json-editing.js";
import { member, scalars, type Span, stringAt } from "../../engine/spans.js";
import { textOrJsonBody } from "../real/bodies.js";
import { readDocuments } from "./documents.js";
import { type ToolEvent, toolEvents } from "./formats.js";
import { Streams } from "./streams.js";

export interface TranscriptCall {
  tool: string;
  /** JSON text as the model sent it. It may be malformed. */
  args: string;
  /** As a set would script it, with the exact text. Absent when the transcript has none. */
  result?: MockResponse;
}

export interface Transcript {
  calls: TranscriptCall[];
  /** How many results follow no call. */
  strayResults: number;
}

/**
 * The calls of OpenAI, Anthropic or AI SDK transcripts, in order. `input` is messages, anything that holds
 * them, or that as JSON or JSON Lines in text or bytes. Throws a `ToolmockError` for text that is neither.
 */
export function readTranscriptCalls(input: unknown): TranscriptCall[] {
  return readTranscript(input).calls;
}

export function readTranscript(input: unknown, keepText = false): Transcript {
  const reader = new TranscriptReader(keepText);
  for (const document of readDocuments(input)) reader.visit(document);
  return reader;
}

class TranscriptReader implements Transcript {
  readonly calls: TranscriptCall[] = [];
  strayResults = 0;
  readonly #keepText: boolean;
  /** By id: the calls of the latest turn that used it, while they wait for their results. */
  readonly #waiting = new Map<string, { turn: number; calls: TranscriptCall[] }>();
  readonly #streams = new Streams();
  #turn = 0;
  #lastHistory: Span[] = [];

  constructor(keepText: boolean) {
    this.#keepText = keepText;
  }

  visit(span: Span): void {
    if (span.kind === "array") return this.#visitList(span.children);
    if (span.kind !== "object") return;
    if (member(span, "role")) this.#turn++;
    const started = this.#streams.read(span);
    if (started) return started.forEach(({ id, call }) => this.#open(id, call));
    const events = toolEvents(span);
    if (events) return events.forEach((event) => this.#take(event));
    // An AI SDK step repeats its content in the request and response that it carries.
    const stepContent = member(span, "finishReason") && member(span, "content");
    for (const child of stepContent ? [stepContent] : span.children) this.visit(child);
  }

  /** A log of requests holds the whole history again in each. Only what was added is new. */
  #visitList(items: Span[]): void {
    let seen = 0;
    if (items.some((item) => member(item, "role")?.source === '"user"')) {
      const earlier = this.#lastHistory;
      const continues = earlier.every((item, index) => isSameMessage(item, items[index]));
      if (continues && items.length > earlier.length) seen = earlier.length;
      this.#lastHistory = items;
      this.#turn++;
    }
    for (const item of items.slice(seen)) this.visit(item);
  }

  #take({ id = "", tool, args, result, isProviders }: ToolEvent): void {
    if (tool !== undefined && args !== undefined) this.#open(id, { tool, args }, isProviders);
    if (!result) return;
    this.#streams.end();
    this.#turn++;
    const waiting = this.#waiting.get(id)?.calls ?? [];
    const named = waiting.findIndex((call) => call.tool === tool);
    const [call] = waiting.splice(Math.max(named, 0), 1);
    const { untyped, ...response } = result;
    if (!call) this.strayResults++;
    else
      call.result = { ...response, ...(untyped && !this.#keepText && textOrJsonBody(response.text ?? "")) };
  }

  #open(id: string, call: TranscriptCall, isProviders = false): void {
    const earlier = this.#waiting.get(id);
    const parallel = earlier?.turn === this.#turn ? earlier.calls : [];
    // A logged response and the next request both hold the call.
    const again = earlier?.calls.find((other) => isSameCall(other, call));
    const isRepeat = again !== undefined && id !== "" && parallel.length === 0;
    if (!isRepeat && !isProviders) this.calls.push(call);
    this.#waiting.set(id, { turn: this.#turn, calls: [...parallel, isRepeat ? again : call] });
  }
}

/** A client may write the arguments anew when it sends a call back. */
function isSameCall(a: TranscriptCall, b: TranscriptCall): boolean {
  const identity = ({ args }: TranscriptCall) => callIdentity(args) ?? args;
  return a.tool === b.tool && (a.args === b.args || identity(a) === identity(b));
}

/** From one request to the next, clients move cache marks, wrap text in blocks and rewrite the system prompt. */
function isSameMessage(a: Span, b: Span | undefined): boolean {
  return b !== undefined && (a.source === b.source || gist(a) === gist(b));
}

function gist(message: Span): string {
  if (/^(system|developer)$/.test(stringAt(message, "role") ?? "")) return "";
  const said = Array.from(scalars(message)).filter(
    ([{ name }, steps]) => name !== "type" && !steps.some((step) => /^cache_?control$/i.test(String(step))),
  );
  return said.map(([{ source }]) => source).join();
}
