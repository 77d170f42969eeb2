// Puts together the calls of a logged stream, whose arguments come in pieces.

import { compact, member, type Span, stringAt } from "../../engine/spans.js";

/** Its `args` go on growing after it is handed out. */
export interface StartedCall {
  id: string;
  call: { tool: string; args: string };
}

export class Streams {
  /** By their place in the answer. */
  readonly #open = new Map<string | undefined, StartedCall>();
  #sawItems = false;

  /** The calls that a streamed event starts. Nothing when it is to be read like any other value. */
  read(event: Span): StartedCall[] | undefined {
    const delta = member(event, "delta");
    const place = member(event, "index")?.source;
    switch (stringAt(event, "type")) {
      case "content_block_start":
        return this.#anthropicStart(place, member(event, "content_block"));
      case "content_block_delta":
        return this.#extend(place, stringAt(delta, "partial_json"));
      // OpenAI Responses sends an item three times: empty, whole, and in the finished response.
      case "response.output_item.added":
        return [];
      case "response.output_item.done":
        this.#sawItems = true;
        return undefined;
      case "response.completed": {
        const isRepeat = this.#sawItems;
        this.#sawItems = false;
        return isRepeat ? [] : undefined;
      }
    }
    const legacy = member(delta, "function_call");
    const pieces = legacy?.kind === "object" ? [legacy] : member(delta, "tool_calls")?.children;
    return pieces?.flatMap((piece) => this.#chatPiece(`${place}/${member(piece, "index")?.source}`, piece));
  }

  /** A result has come, so the next answer may use the same places and ids again. */
  end(): void {
    this.#open.clear();
  }

  #anthropicStart(place: string | undefined, block: Span | undefined): StartedCall[] | undefined {
    this.#open.delete(place);
    const [tool, input] = [stringAt(block, "name"), member(block, "input")];
    if (!tool || !/^(mcp_)?tool_use$/.test(stringAt(block, "type") ?? "")) return undefined;
    return this.#start(place, stringAt(block, "id"), tool, input?.children.length ? compact(input) : "");
  }

  #chatPiece(place: string, piece: Span): StartedCall[] {
    const inner = member(piece, "function") ?? member(piece, "custom") ?? piece;
    const [id, tool] = [stringAt(piece, "id"), stringAt(inner, "name")];
    const args = stringAt(inner, "arguments") ?? stringAt(inner, "input") ?? "";
    // Some servers repeat the id and the name in every piece.
    const continues = !tool || (id && id === this.#open.get(place)?.id);
    return continues ? this.#extend(place, args) : this.#start(place, id, tool, args);
  }

  #start(place: string | undefined, id: string | undefined, tool: string, args: string): StartedCall[] {
    const started = { id: id ?? "", call: { tool, args } };
    this.#open.set(place, started);
    return [started];
  }

  #extend(place: string | undefined, piece = ""): [] {
    const started = this.#open.get(place);
    if (started) started.call.args += piece;
    return [];
  }
}
