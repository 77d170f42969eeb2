// Gives each result to its call, and counts a call once however often the log repeats it.

import type { MockResponse, TextRequest } from "../../engine/generated/types.js";
import { callIdentity } from "../../engine/json-editing.js";

export interface TranscriptCall {
  tool: string;
  /** JSON text as the model sent it. It may be malformed. */
  args: string;
  /** As a set would script it, with the exact text. Absent when the transcript has none. */
  result?: MockResponse;
  /** Which run of the transcript made it, from 0. */
  run: number;
  /** The log's id for it, or empty. */
  id: string;
  /** The MCP server that has the tool, where the log names it. */
  server?: string | undefined;
  /** For a call from a HAR file. It has the request's headers, credentials included. */
  request?: TextRequest | undefined;
}

interface Waiting {
  turn: number;
  calls: TranscriptCall[];
  /** The unanswered calls with this id from the turn before, which a later request may repeat. */
  earlier: TranscriptCall[];
}

export class Pairing {
  readonly calls: TranscriptCall[] = [];
  /** How many results follow no call. */
  strayResults = 0;
  /** By id: the calls of the latest turn that used it, while they wait for their results. */
  readonly #waiting = new Map<string, Waiting>();
  /** The calls of the latest turn that made any, for results that are tied to them only by order. */
  #latest = { turn: -1, calls: new Set<TranscriptCall>() };
  /** The latest result for each id. */
  readonly #results = new Map<string, MockResponse>();
  #turn = 0;

  nextTurn(): void {
    this.#turn++;
  }

  /**
   * A log may have a call twice: in the model's response, and in the next request. So a repeat of an unanswered call is not counted.
   * Where calls have no ids, only `isResent` tells such a repeat from a model that asks again.
   */
  open(call: TranscriptCall, { isResent = false, isCounted = true }): void {
    let waiting = this.#waiting.get(call.id);
    if (waiting?.turn !== this.#turn) {
      waiting = { turn: this.#turn, calls: [], earlier: waiting?.calls ?? [] };
      this.#waiting.set(call.id, waiting);
    }
    const isRepeat = (other: TranscriptCall) => (call.id !== "" || isResent) && isSameCall(other, call);
    const repeated = takeFirst(waiting.earlier, isRepeat);
    if (!repeated && isCounted) this.calls.push(call);
    waiting.calls.push(repeated ?? call);
    if (this.#latest.turn !== this.#turn) this.#latest = { turn: this.#turn, calls: new Set() };
    this.#latest.calls.add(repeated ?? call);
  }

  /** Ties a result to a call by id, then by name, then by order. */
  settle(id: string, tool: string | undefined, result: MockResponse): void {
    this.nextTurn();
    const withId = id === "" ? [] : (this.#waiting.get(id)?.calls ?? []);
    const call = withId.find((other) => other.tool === tool) ?? withId[0] ?? this.#nextInOrder(id, tool);
    if (!call) {
      // Two streams of one run may each hold the result.
      if (JSON.stringify(this.#results.get(id)) !== JSON.stringify(result)) this.strayResults++;
      return;
    }
    call.result = result;
    if (id !== "") this.#results.set(id, result);
    this.#latest.calls.delete(call);
    takeFirst(this.#waiting.get(call.id)?.calls ?? [], (other) => other === call);
  }

  /** Finds the call for a result by order. A result and a call that have different ids are never paired. */
  #nextInOrder(id: string, tool: string | undefined): TranscriptCall | undefined {
    for (const call of this.#latest.calls)
      if ((id === "" || call.id === "") && (!tool || call.tool === tool)) return call;
    return undefined;
  }
}

function takeFirst<Item>(items: Item[], fits: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(fits);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}

/** A client may write the arguments anew when it sends a call back. */
function isSameCall(a: TranscriptCall, b: TranscriptCall): boolean {
  const identity = ({ args }: TranscriptCall) => callIdentity(args) ?? args;
  return a.tool === b.tool && (a.args === b.args || identity(a) === identity(b));
}
