import type { Reply } from "../../engine/generated/types.js";
import type { Waits } from "../../session/waits.js";
import { bodyTerminated, connectionReset, headersTimeout } from "./network-errors.js";
import { resetsBeforeResponse, toWire } from "./wire.js";

export interface Caller {
  method: string;
  signal: AbortSignal | undefined;
  timeoutCapMs: number | undefined;
  waits: Waits;
}

/** Plays a tool's reply as fetch would meet it: a `Response` after the delay, or the fault's error. */
export async function respond(tool: string, reply: Reply, caller: Caller): Promise<Response> {
  const { method, signal, timeoutCapMs, waits } = caller;
  await waits.untilDue(reply, signal, timeoutCapMs);
  if (reply.fault === "timeout") throw headersTimeout();
  if (reply.fault === "throw") throw new Error(reply.body || `${tool} failed`);
  if (resetsBeforeResponse(reply, method)) throw connectionReset();
  const { body, cut, ...init } = toWire(reply, method);
  return new Response(body && bodyStream(body, cut, signal), init);
}

/** As with a real body, reading it fails once the caller has aborted. */
function bodyStream(bytes: Uint8Array<ArrayBuffer>, cut: boolean, signal?: AbortSignal): ReadableStream {
  let isSent = bytes.length === 0;
  return new ReadableStream(
    {
      pull(stream) {
        signal?.throwIfAborted();
        if (!isSent) stream.enqueue(bytes);
        else if (cut) throw bodyTerminated();
        else stream.close();
        isSent = true;
      },
    },
    { highWaterMark: 0 },
  );
}
