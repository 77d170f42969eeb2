// Hands a real model's response to its client, and keeps a copy of the body.

import { createParser } from "eventsource-parser";
import { joinBytes } from "../../base/read-body.js";
import { decodeUtf8 } from "../../base/text.js";
import { limits } from "../../engine/rules.js";
import { isLastEvent } from "./providers.js";

/** `onEnd` gets the whole body, or words for why there is none. */
type OnEnd = (body: Uint8Array | string) => void;

/**
 * The same body, read as fast as it comes. `onEnd` is called once, before the client can see the end, so that a
 * process which exits on the last event has saved its turn.
 */
export function listenTo(body: ReadableStream<Uint8Array>, onEnd: OnEnd): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  const events = createParser({ onEvent: (event) => isLastEvent(event) && end() });
  let size = 0;
  let hasEnded = false;
  let isCancelled = false;

  function end(why?: string): void {
    if (hasEnded) return;
    hasEnded = true;
    onEnd(why ?? joinBytes(chunks));
  }

  function note(chunk: Uint8Array): void {
    if (hasEnded) return;
    chunks.push(chunk);
    size += chunk.length;
    if (size > limits().payloadBytes)
      return end(`an answer of more than ${limits().payloadBytes / 2 ** 20} MiB`);
    events.feed(decodeUtf8(chunk));
  }

  return new ReadableStream<Uint8Array>(
    {
      async pull(stream) {
        const { done, value } = await reader.read().catch((error: unknown) => {
          end("an answer that was cut short");
          throw error;
        });
        if (isCancelled) return;
        if (done) {
          end();
          return stream.close();
        }
        note(value);
        stream.enqueue(value);
      },
      cancel(reason) {
        isCancelled = true;
        end("an answer that its client did not read to the end");
        return reader.cancel(reason);
      },
    },
    { highWaterMark: limits().payloadBytes + 1, size: (chunk) => chunk.length },
  );
}
