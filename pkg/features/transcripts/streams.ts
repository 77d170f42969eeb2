// Puts together the calls of a logged stream, whose arguments come in pieces.

import { readSpans } from "../../engine/spans.js";

interface Growing {
  tool: string;
  args: string;
}

export interface Piece {
  id?: string | undefined;
  /** The first piece of a call names its tool. */
  tool?: string | undefined;
  args?: string | undefined;
}

export class Streams {
  /** By their place in the answer. */
  readonly #open = new Map<string | undefined, { id: string | undefined; call: Growing }>();
  readonly #begin: (id: string | undefined, tool: string, args: string) => Growing;

  /** `begin` gives the call whose `args` the later pieces are added to. */
  constructor(begin: (id: string | undefined, tool: string, args: string) => Growing) {
    this.#begin = begin;
  }

  /** Starts a call, or adds to the one at that place. */
  add(place: string | undefined, { id, tool, args = "" }: Piece): true {
    const started = this.#open.get(place);
    // Some servers repeat the id and the name in every piece.
    if (tool && !(id && id === started?.id)) this.#open.set(place, { id, call: this.#begin(id, tool, args) });
    // LangGraph can send the whole call once more, after its pieces.
    else if (started && !(tool && readSpans(started.call.args))) started.call.args += args;
    return true;
  }

  /** Whether the call with this id was streamed in the current answer. */
  has(id: string): boolean {
    return [...this.#open.values()].some((started) => started.id === id);
  }

  /** Something other than a call now streams at that place. */
  close(place: string | undefined): void {
    this.#open.delete(place);
  }

  /** The answer is over, so the next may use the same places and ids again. */
  end(): void {
    this.#open.clear();
  }
}
