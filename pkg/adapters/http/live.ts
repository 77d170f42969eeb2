import { readBody } from "../../base/read-body.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { jsonBody } from "../../features/real/bodies.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { chunksOf } from "./receive.js";
import { withoutFraming } from "./wire.js";

/** Sends a "live" call, and notes the answer in the journal before the caller gets it. */
export async function goLive(session: Session, call: Call, send: () => Promise<Response>): Promise<Response> {
  const started = performance.now();
  const failed = (thrown: unknown) => {
    const { message = String(thrown), cause } = Object(thrown) as Error;
    const error = [message, (cause as Error | undefined)?.message].filter(Boolean).join(": ");
    session.settleLive(call, { ok: false, durationMs: performance.now() - started, error });
  };
  let real: Response;
  try {
    real = await send();
  } catch (error) {
    failed(error);
    throw error;
  }
  // A body that breaks off fails again when the caller reads it, as it would have without us.
  await scripted(real).then((response) => {
    const ok = real.status < 400;
    session.settleLive(call, { ok, durationMs: performance.now() - started, ...(response && { response }) });
  }, failed);
  return real;
}

/** Nothing for an answer that no set can hold: an event stream, bytes that are not text, or too many of them. */
async function scripted(real: Response): Promise<MockResponse | undefined> {
  const type = real.headers.get("content-type") ?? "";
  if (real.status < 200 || /^text\/event-stream/i.test(type)) return undefined;
  const text = await exactText(real.clone().body);
  if (text === undefined) return undefined;
  const headers = Object.fromEntries(withoutFraming(real.headers));
  return { ...(/[/+]json\s*(;|$)/i.test(type) ? jsonBody(text) : { text }), status: real.status, headers };
}

async function exactText(body: ReadableStream<Uint8Array> | null): Promise<string | undefined> {
  if (body === null) return "";
  const stop = new AbortController();
  const bytes = await readBody(chunksOf(body, stop.signal)).catch((error: { code?: unknown }) => {
    if (error?.code !== "limit") throw error;
    stop.abort();
  });
  try {
    return bytes ? new TextDecoder("utf-8", { fatal: true }).decode(bytes) : undefined;
  } catch {
    return undefined;
  }
}

/** A real answer for sending on over HTTP. Fetch has already decoded its body. */
export function relayed(real: Response): Response {
  const { status, statusText } = real;
  return new Response(real.body, { status, statusText, headers: withoutFraming(real.headers) });
}
