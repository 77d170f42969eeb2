// Finds the tool calls in a transcript, however it is wrapped, and pairs each with its result.

import { unusable } from "../../base/errors.js";
import { plural } from "../../base/wording.js";
import { isContainer, member, type Span } from "../../engine/spans.js";
import { textOrJsonBody } from "../../http/bodies.js";
import { readDocuments } from "./documents.js";
import { countRepeated, isHistory } from "./history.js";
import { Pairing, type TranscriptCall } from "./pairing.js";
import { field, type Log, type Reader, type Step, type ToolEvent } from "./reader.js";
import { aiSdk } from "./readers/ai-sdk.js";
import { anthropic } from "./readers/anthropic.js";
import { bedrock } from "./readers/bedrock.js";
import { gemini } from "./readers/gemini.js";
import { har } from "./readers/har.js";
import { langChain } from "./readers/langchain.js";
import { langfuse } from "./readers/langfuse.js";
import { openAiChat } from "./readers/openai-chat.js";
import { openAiResponses } from "./readers/openai-responses.js";
import { openTelemetry } from "./readers/opentelemetry.js";
import { sweAgent } from "./readers/swe-agent.js";
import { tau2 } from "./readers/tau2.js";
import { Streams } from "./streams.js";
import { readSteps } from "./traces.js";
import { callInDisguise, isEmptyRun, isMessage, stoppedForCall } from "./unknown.js";

export type { TranscriptCall };

/** OpenAI's chat messages come last, as several families are that format with something added. */
const READERS: readonly Reader[] = [
  har,
  openTelemetry,
  langfuse,
  sweAgent,
  tau2,
  openAiResponses,
  anthropic,
  gemini,
  aiSdk,
  bedrock,
  langChain,
  openAiChat,
];

const KNOWN_LOGS =
  "OpenAI, Anthropic, Gemini, ADK, Bedrock, AI SDK, LangChain, OpenTelemetry, Langfuse, HAR, tau2-bench and SWE-agent";

export interface Transcript {
  calls: TranscriptCall[];
  /** Describes each item that seems to be a call, but could not be read into `calls`. */
  unread: string[];
  warnings: string[];
}

/**
 * All the calls of a transcript, in order. `input` is messages, anything that holds them, or that as JSON or
 * JSON Lines in text or bytes. Throws a `ToolmockError` unless it could read every call.
 */
export function readTranscriptCalls(input: unknown): TranscriptCall[] {
  const { calls, unread } = readTranscript(input);
  if (unread.length === 0) return calls;
  throw unusable(`Some calls of the transcript cannot be read: it has ${unread.join(", and ")}.`);
}

/** The calls that can be read. Throws a `ToolmockError` for input that is no transcript at all. */
export function readTranscript(input: unknown, keepText = false): Transcript {
  const documents = readDocuments(input);
  const log = new TranscriptLog(keepText);
  for (const document of documents) log.visit(document);
  const transcript = log.finish();
  if (log.isRecognised || documents.every(isEmptyList)) return transcript;
  throw unusable(`The transcript has no message in a known form. Those are ${KNOWN_LOGS}.`);
}

function isEmptyList({ kind, children }: Span): boolean {
  return kind === "array" && children.every(isEmptyList);
}

class TranscriptLog implements Log {
  readonly streams = new Streams((id, tool, args) => this.#open({ id, tool }, tool, args));
  isRecognised = false;
  readonly #keepText: boolean;
  readonly #pairing = new Pairing();
  readonly #steps: Step[] = [];
  readonly #unread = new Set<string>();
  readonly #warnings = new Set<string>();
  /** How many calls, results and unread items were reported, repeats included. */
  #reports = 0;
  #run = 0;
  #lastHistory: Span[] = [];
  #isResent = false;
  #isFollowUp = false;
  #stoppedForCall = false;

  constructor(keepText: boolean) {
    this.#keepText = keepText;
  }

  finish(): Transcript {
    readSteps(this.#steps, this, (output) => {
      const answer = new TranscriptLog(this.#keepText);
      answer.visit(output);
      return answer.#pairing.calls;
    });
    const { calls, strayResults } = this.#pairing;
    if (this.#stoppedForCall && this.#reports === 0) this.unread("an answer that stopped to call a tool");
    if (strayResults > 0) this.unread(`${plural(strayResults, "result")} with no call`);
    return { calls: namedApart(calls), unread: [...this.#unread], warnings: [...this.#warnings] };
  }

  visit(item: Span | undefined): true {
    if (!item || !isContainer(item)) return true;
    const reportsBefore = this.#reports;
    this.isRecognised ||= isEmptyRun(item);
    if (item.kind === "array") this.#visitList(item.children);
    else if (this.#isTaken(item)) return true;
    else for (const child of item.children) this.visit(child);
    const disguised = this.#reports === reportsBefore && callInDisguise(item);
    return disguised ? this.unread(disguised) : true;
  }

  add(...events: ToolEvent[]): true {
    this.isRecognised = true;
    // A log may have a whole message after its streamed pieces. In a new turn, its calls count as repeats.
    if (events.some(({ id }) => id && this.streams.has(id))) this.nextTurn();
    for (const event of events) {
      const { id = "", tool, args, result } = event;
      if (tool && args !== undefined) this.#open(event, tool, args);
      else if (!result) this.unread("a call with no name");
      if (!result) continue;
      this.#reports++;
      this.streams.end();
      const { untyped, ...response } = result;
      const asJson = untyped && !this.#keepText && textOrJsonBody(response.text ?? "");
      this.#pairing.settle(id, tool, { ...response, ...asJson });
    }
    return true;
  }

  trace(step: Step): true {
    this.#steps.push(step);
    return true;
  }

  unread(what: string): true {
    this.#reports++;
    this.#unread.add(what);
    return this.add();
  }

  warn(message: string): void {
    this.#warnings.add(message);
  }

  nextTurn(): void {
    this.#pairing.nextTurn();
  }

  nextRun(): void {
    if (this.#pairing.calls.at(-1)?.run === this.#run) this.#run++;
    this.#lastHistory = [];
    this.nextTurn();
  }

  #isTaken(item: Span): boolean {
    if (member(item, "role")) this.nextTurn();
    // OpenAI can keep the history itself, and then a request holds only what is new.
    if (member(item, "input")) this.#isFollowUp = field(item, "previous_response_id") !== undefined;
    this.isRecognised ||= isMessage(item);
    this.#stoppedForCall ||= stoppedForCall(item);
    return READERS.some((read) => read(item, this));
  }

  /** A log of requests holds the whole history again in each. Only what was added is new. */
  #visitList(items: Span[]): void {
    const isWhole = isHistory(items);
    // Trimming may have dropped every message of the user's.
    const seen = isWhole || member(items[0], "role") ? countRepeated(this.#lastHistory, items) : 0;
    if (seen === 0 && !isWhole) return items.forEach((item) => this.visit(item));
    if (seen === 0 && !this.#isFollowUp) this.nextRun();
    else this.nextTurn();
    this.#lastHistory = items;
    for (const [index, item] of items.slice(seen).entries()) {
      // The first new message is the model's last answer, which the log may have shown already.
      this.#isResent = seen > 0 && index === 0;
      this.visit(item);
    }
    this.#isResent = false;
  }

  #open({ id = "", server, request, isProviders }: ToolEvent, tool: string, args: string): TranscriptCall {
    const call = { tool, args, id, run: this.#run, server, request };
    this.isRecognised = true;
    this.#reports++;
    this.#pairing.open(call, { isResent: this.#isResent, isCounted: !isProviders });
    return call;
  }
}

/** Where MCP servers give one name to their tools, or share it with the agent's own, each is `server.name`. */
function namedApart(calls: TranscriptCall[]): TranscriptCall[] {
  const servers = new Map<string, Set<string | undefined>>();
  for (const { tool, server } of calls)
    servers.set(tool, (servers.get(tool) ?? new Set<string>()).add(server));
  return calls.map((call) =>
    call.server && servers.get(call.tool)?.size !== 1
      ? { ...call, tool: `${call.server}.${call.tool}` }
      : call,
  );
}
