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
  /** The calls that are still streaming, by their index in the model's answer. */
  readonly #open = new Map<string | undefined, { id: string | undefined; call: Growing }>();
  readonly #begin: (id: string | undefined, tool: string, args: string) => Growing;

  /** `begin` gives the call whose `args` the later pieces are added to. */
  constructor(begin: (id: string | undefined, tool: string, args: string) => Growing) {
    this.#begin = begin;
  }

  /** Starts a call at that index, or adds to the arguments of the call that is there. */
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

  /** Forgets the call at that index, because something other than a call now streams there. */
  close(place: string | undefined): void {
    this.#open.delete(place);
  }

  /** Ends the model's answer. The next answer may use the same indexes and ids again. */
  end(): void {
    this.#open.clear();
  }
}
