// Notes in the journal what a "live" call came to.

import { errorFields } from "../../base/error-fields.js";
import { joinBytes } from "../../base/read-body.js";
import { exactUtf8 } from "../../base/text.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { limits } from "../../engine/rules.js";
import { eventsOf } from "../../http/events.js";
import { failureText } from "../../http/network-errors.js";
import { isEventStream, type ResponseHead, scriptedHttpResponse, withHead } from "../../http/response.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { asFetched } from "./fetch-rules.js";

/** How long a body is given to end, before it is handed on unfinished and before a reader that leaves cuts it off. */
const GRACE_MS = 100;

// Taken now, so that a test's fake timers cannot hold a response back.
const { setTimeout: startTimer, clearTimeout: stopTimer } = globalThis;

interface Chunk {
  bytes: Uint8Array;
  atMs: number;
}

/** `chunks` is undefined for a body that its reader cut short, or that is more than a set can hold. */
type Ended = (chunks: Chunk[] | undefined, broke?: string) => void;

/** A body is handed on as it comes, and noted as it ends. One that ends at once is noted before the caller gets it. */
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
  let real: Response;
  try {
    real = await sending;
  } catch (error) {
    settle(false, signal?.aborted ? undefined : asFault(error), failureText(error));
    throw error;
  }
  const { status, body } = real;
  const head: ResponseHead = { method, status, headers: [...real.headers] };
  const ok = status < 400;
  if (!body) {
    settle(ok, scriptedHttpResponse(head, new Uint8Array()));
    return real;
  }
  const { stream, ending } = listenTo(body, signal, (chunks, broke) =>
    settle(ok && broke === undefined, chunks && scripted(head, chunks, broke !== undefined), broke),
  );
  if (!isEventStream(head)) await withinGrace(ending);
  if (!call.live) settle(ok);
  return asFetched(new Response(stream, real), real);
}

/** A failure of the network, as a response that fails in the same way. Other errors give none. */
function asFault(thrown: unknown): MockResponse | undefined {
  const error = errorFields(thrown);
  const { code } = Object(error.cause) as { code?: unknown };
  if (code === undefined) return undefined;
  if (code === "ECONNRESET" || code === "UND_ERR_SOCKET") return { fault: "reset" };
  return { fault: "throw", text: (thrown as Error).message, js: { error } };
}

/** Only an event stream can replay as one that the service broke off. */
function scripted(head: ResponseHead, chunks: Chunk[], broke: boolean): MockResponse | undefined {
  const bytes = joinBytes(chunks.map((chunk) => chunk.bytes));
  if (!isEventStream(head) || exactUtf8(bytes) === undefined)
    return broke ? undefined : scriptedHttpResponse(head, bytes);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const parts = chunks.map((chunk) => ({
    text: decoder.decode(chunk.bytes, { stream: true }),
    atMs: chunk.atMs,
  }));
  return withHead(head, { events: eventsOf(parts), ...(broke && { fault: "reset" }) });
}

async function withinGrace(work: Promise<unknown>): Promise<void> {
  let timer: ReturnType<typeof startTimer> | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = startTimer(resolve, GRACE_MS)))]);
  stopTimer(timer);
}

/**
 * The same body, read as fast as it comes so that the delays are the service's own. `ended` is called, and `ending`
 * resolves, before the reader sees the end.
 */
function listenTo(
  body: ReadableStream<Uint8Array>,
  signal: AbortSignal | undefined,
  ended: Ended,
): { stream: ReadableStream<Uint8Array>; ending: Promise<void> } {
  const reader = body.getReader();
  const started = performance.now();
  let chunks: Chunk[] | undefined = [];
  let size = 0;
  let end: Ended | undefined;
  let isCancelled = false;
  const ending = new Promise<void>((resolve) => {
    end = (heard, broke) => {
      end = undefined;
      ended(heard, broke);
      resolve();
    };
  });

  /** Gives undefined at the end of the body. */
  async function read(): Promise<Uint8Array | undefined> {
    try {
      const { value } = await reader.read();
      size += value?.length ?? 0;
      if (size > limits().payloadBytes) chunks = undefined;
      if (value) chunks?.push({ bytes: value, atMs: performance.now() - started });
      else end?.(chunks);
      return value;
    } catch (thrown) {
      if (signal?.aborted) end?.(undefined);
      else end?.(chunks, failureText(thrown));
      throw thrown;
    }
  }

  async function readRest(): Promise<void> {
    while (await read());
  }

  const stream = new ReadableStream(
    {
      type: "bytes",
      async pull(controller) {
        let bytes = await read();
        while (bytes?.length === 0) bytes = await read();
        if (isCancelled) return;
        if (bytes) return controller.enqueue(new Uint8Array(bytes));
        controller.close();
        controller.byobRequest?.respond(0);
      },
      // Many clients leave at the last event, a moment before the body ends.
      async cancel(reason) {
        isCancelled = true;
        await withinGrace(readRest().catch(() => {}));
        end?.(undefined);
        return reader.cancel(reason).catch(() => {});
      },
    },
    { highWaterMark: limits().payloadBytes },
  );
  return { stream, ending };
}
