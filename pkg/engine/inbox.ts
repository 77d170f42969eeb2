import { memory, wasm } from "./module.js";

const encoder = new TextEncoder();
let view = new Uint8Array();

/** Writes `text` where the engine reads arguments, and gives its length in bytes, or -1 if it may not fit. */
export function writeToInbox(text: string): number {
  // A view empties when the wasm's memory grows.
  if (view.length === 0) {
    const [address, size] = wasm().inbox();
    view = new Uint8Array(memory().buffer, address, size);
  }
  return text.length * 3 <= view.length ? encoder.encodeInto(text, view).written : -1;
}
