/** One request to the model, and its answer. A turn appears in the timeline and in reports, but is no tool call. */
export interface Turn {
  /** What the model answered, such as `calls get_order`. Set it again when a stream has ended. */
  summary: string;
  /** "recorded" was asked of the real model and stored, and "live" was asked and not stored. */
  source: "replayed" | "recorded" | "live" | "blocked";
  /** When a replayed answer was recorded, as an ISO date or time. */
  recordedAt?: string | undefined;
  /** Why the turn failed, without credentials. `verify()` reports it. */
  problem?: string | undefined;
}

export interface JournalledTurn {
  readonly turn: Turn;
  /** How many tool calls were made before the turn began. */
  readonly callsBefore: number;
}
