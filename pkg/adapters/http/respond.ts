import { errorWith } from "../../base/error-fields.js";
import { bodyTerminated, bodyTimeout, connectionReset, headersTimeout } from "../../http/network-errors.js";
import type { Answer } from "./gate.js";
import type { Playback, WireResponse } from "./wire.js";

/** An answer as fetch would meet it: a `Response`, or the fault's error. */
export function toResponse(answer: Answer): Response {
  if (answer.real) return answer.real;
  const { call, reply, wire, playback } = answer;
  if (wire.failure === "timeout") throw headersTimeout();
  if (wire.failure === "reset") throw connectionReset();
  if (wire.failure === "throw") throw errorWith(reply.body || `${call.tool} failed`, reply.js?.error);
  return new Response(wire.parts && bodyStream(wire, playback), wire);
}

/** As with a real body, it is a byte stream, and reading it fails once the caller has aborted. */
function bodyStream({ parts, interruption }: WireResponse, { signal, pause }: Playback): ReadableStream {
  let index = 0;
  let waiting: AbortController | undefined;

  /** A reader that cancels ends the wait too. */
  async function wait(delayMs: number, fault?: "timeout"): Promise<void> {
    waiting = new AbortController();
    await pause(delayMs, signal ? AbortSignal.any([signal, waiting.signal]) : waiting.signal, fault);
  }

  return new ReadableStream({
    type: "bytes",
    async pull(stream) {
      signal?.throwIfAborted();
      for (let part = parts?.[index++]; part; part = parts?.[index++]) {
        if (part.delayMs > 0) await wait(part.delayMs);
        if (part.bytes.length > 0) return stream.enqueue(part.bytes);
      }
      if (interruption === "timeout") await wait(0, "timeout");
      if (interruption) throw interruption === "reset" ? bodyTerminated() : bodyTimeout();
      stream.close();
      stream.byobRequest?.respond(0);
    },
    cancel: () => waiting?.abort(),
  });
}
