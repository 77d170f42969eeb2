// Hands a real model's response to its client, and keeps a copy of the body.

import { createParser } from "eventsource-parser";
import { joinBytes } from "../../base/read-body.js";
import { decodeUtf8 } from "../../base/text.js";
import type { ModelEvent } from "../../engine/generated/types.js";
import { limits } from "../../engine/rules.js";
import { hasFinished, isLastEvent } from "./providers.js";

const LINE_ENDS = [0x0a, 0x0d];

/** `onEnd` gets the whole body, or words for why there is none. */
type OnEnd = (body: Uint8Array | string) => void;

/**
 * The same body, read as fast as it comes. `onEnd` is called once, before the client can see the end, so that a
 * process which exits on the last event has saved its turn.
 */
export function listenTo(
  body: ReadableStream<Uint8Array>,
  signal: AbortSignal | undefined,
  onEnd: OnEnd,
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  const events: ModelEvent[] = [];
  const parser = createParser({
    onEvent(event) {
      events.push(event);
      if (isLastEvent(event)) endEarly();
    },
  });
  let size = 0;
  let hasEnded = false;
  let isCancelled = false;

  function end(result: Uint8Array | string): void {
    if (hasEnded) return;
    hasEnded = true;
    onEnd(result);
  }

  /** The body has not closed, so its last chunk may end in a piece of the next event. */
  function endEarly(): void {
    const bytes = joinBytes(chunks);
    end(bytes.subarray(0, bytes.findLastIndex((byte) => LINE_ENDS.includes(byte)) + 1));
  }

  function leave(): void {
    if (hasEnded) return;
    if (hasFinished(events)) endEarly();
    else end("an answer that its client did not read to the end");
  }

  function note(chunk: Uint8Array): void {
    if (hasEnded) return;
    chunks.push(chunk);
    size += chunk.length;
    if (size > limits().payloadBytes)
      return end(`an answer of more than ${limits().payloadBytes / 2 ** 20} MiB`);
    parser.feed(decodeUtf8(chunk));
  }

  return new ReadableStream<Uint8Array>(
    {
      async pull(stream) {
        const { done, value } = await reader.read().catch((error: unknown) => {
          if (signal?.aborted) leave();
          else end("an answer that was cut short");
          throw error;
        });
        if (isCancelled) return;
        if (done) {
          end(joinBytes(chunks));
          return stream.close();
        }
        note(value);
        stream.enqueue(value);
      },
      cancel(reason) {
        isCancelled = true;
        leave();
        return reader.cancel(reason);
      },
    },
    { highWaterMark: limits().payloadBytes + 1, size: (chunk) => chunk.length },
  );
}
