import type { MemoryRange } from "./generated/types.js";
import type { Engine as Handle } from "./generated/wasm/toolmock.js";
import { memory, wasm } from "./module.js";

const MOST_BYTES_PER_UNIT = 3;

const encoder = new TextEncoder();
let buffer = new Uint8Array();

/**
 * The number that stands for a call's decision, or -1 if the decision must be asked for.
 * Every call comes this way, so the text is written straight into the wasm's memory.
 */
export function answerKey(handle: Handle, toolId: number, args: string): number {
  // A view of the wasm's memory becomes empty when that memory grows.
  if (buffer.length === 0) {
    const { address, size } = wasm().argument_buffer() as MemoryRange;
    buffer = new Uint8Array(memory().buffer, address, size);
  }
  if (args.length * MOST_BYTES_PER_UNIT > buffer.length) return handle.key_for(toolId, encoder.encode(args));
  return handle.key_for_buffer(toolId, encoder.encodeInto(args, buffer).written);
}
