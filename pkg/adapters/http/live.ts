// Notes in the journal what a "live" call came to.

import type { MockResponse } from "../../engine/generated/types.js";
import { limits } from "../../engine/rules.js";
import { eventsOf, type TimedText } from "../../http/events.js";
import {
  isEventStream,
  responseBytes,
  type ResponseHead,
  scriptedHttpResponse,
  withHead,
} from "../../http/response.js";
import { failureText } from "../../http/network-errors.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { asFetched } from "./fetch-rules.js";

/** The answer is noted before the caller gets it. An event stream is handed on at once, and noted as it ends. */
export async function goLive(
  session: Session,
  call: Call,
  { method, signal }: { method: string; signal: AbortSignal | undefined },
  sending: Promise<Response>,
): Promise<Response> {
  const started = performance.now();
  const settle = (ok: boolean, response?: MockResponse, error?: string) =>
    session.settleLive(call, {
      ok,
      durationMs: performance.now() - started,
      ...(response && { response }),
      ...(error !== undefined && { error }),
    });
  const failed = (thrown: unknown) => settle(false, undefined, failureText(thrown));
  let real: Response;
  try {
    real = await sending;
  } catch (error) {
    failed(error);
    throw error;
  }
  const { status, body } = real;
  const head: ResponseHead = { method, status, headers: [...real.headers] };
  const ok = status < 400;
  if (body && isEventStream(head)) {
    settle(ok);
    const heard = listenTo(body, signal, (events, broke) =>
      settle(ok && broke === undefined, events && withHead(head, events), broke),
    );
    return asFetched(new Response(heard, real), real);
  }
  // A body that breaks off fails again when the caller reads it, as it would have without us.
  await responseBytes(real.clone().body).then(
    (bytes) => settle(ok, bytes && scriptedHttpResponse(head, bytes)),
    failed,
  );
  return real;
}

/**
 * The same stream, read as fast as it comes so that the delays are the service's own. `ended` is called before the
 * reader sees the end. It gets no events if they are not UTF-8, or are more than a set can hold.
 */
function listenTo(
  body: ReadableStream<Uint8Array>,
  signal: AbortSignal | undefined,
  ended: (events: MockResponse | undefined, broke?: string) => void,
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const started = performance.now();
  let parts: TimedText[] | undefined = [];
  let size = 0;
  let isOver = false;

  function note(bytes: Uint8Array): void {
    size += bytes.length;
    if (size > limits().payloadBytes) parts = undefined;
    try {
      parts?.push({ text: decoder.decode(bytes, { stream: true }), atMs: performance.now() - started });
    } catch {
      parts = undefined;
    }
  }

  /** A client that leaves has seen only the events that were complete. */
  function end(isWhole: boolean, broke?: string): void {
    if (isOver) return;
    isOver = true;
    const fault = broke !== undefined && { fault: "reset" as const };
    ended(parts && { events: eventsOf(parts, isWhole), ...fault }, broke);
  }

  return new ReadableStream(
    {
      type: "bytes",
      async pull(stream) {
        try {
          const { done, value } = await reader.read();
          if (isOver) return;
          if (done) {
            end(true);
            stream.close();
            return stream.byobRequest?.respond(0);
          }
          note(value);
          stream.enqueue(new Uint8Array(value));
        } catch (thrown) {
          if (signal?.aborted) end(false);
          else end(true, failureText(thrown));
          throw thrown;
        }
      },
      cancel(reason) {
        end(false);
        return reader.cancel(reason);
      },
    },
    { highWaterMark: limits().payloadBytes },
  );
}
