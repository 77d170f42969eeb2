import type { MockResponse, TextRequest } from "../../engine/generated/types.js";
import type { MockTool } from "../../engine/mock-set.js";

/** A call and its real result, credentials included. */
export interface RecordedCall {
  tool: string;
  /** What the set should state about the tool. */
  about?: Pick<MockTool, "kind" | "request">;
  args: string;
  result: MockResponse;
  at: string;
  from: string;
  /** For an HTTP call: what its arguments were made from. */
  request?: TextRequest | undefined;
  /** False when it is known only to read. */
  writes?: boolean | undefined;
  /** The calls of one run share this number, and stand together in the order made. */
  run?: number | undefined;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
