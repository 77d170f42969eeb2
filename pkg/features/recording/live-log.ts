import type { TextRequest } from "../../engine/generated/types.js";
import type { Call } from "../../session/call.js";
import type { Attachment, JournalListener } from "../../session/journal.js";

export interface LiveEntry {
  call: Call;
  /** In milliseconds since 1970. */
  time: number;
  /** The request has its headers, credentials included, so it must never be written anywhere. */
  request: TextRequest | undefined;
}

const MAX_CALLS = 500_000;
const MAX_CHARACTERS = 256 * 2 ** 20;

/** The calls that went live, in the order made. They are kept apart because the journal drops its older half. */
export class LiveLog implements JournalListener {
  readonly entries: LiveEntry[] = [];
  /** How many calls came after the log was full. A recording warns of them. */
  missed = 0;
  #characters = 0;
  readonly #seen = new WeakSet<Call>();

  added(call: Call, request: TextRequest | undefined): void {
    if (call.decision.outcome !== "live" || this.#seen.has(call)) return;
    this.#seen.add(call);
    if (this.entries.length >= MAX_CALLS || this.#characters >= MAX_CHARACTERS) {
      this.missed++;
      return;
    }
    this.entries.push({ call, time: Date.now(), request });
    this.#characters += call.rawArgs.length + (request?.body.length ?? 0);
  }

  changed(call: Call, request: TextRequest | undefined): void {
    // A call whose function lost a race may go live after it was journalled.
    this.added(call, request);
    const { text = "", content } = call.live?.response ?? {};
    this.#characters += text.length + (content ? JSON.stringify(content).length : 0);
  }
}

export const LIVE_LOG: Attachment<LiveLog> = { name: "live log", create: () => new LiveLog() };
