import { encodeUint8ArrayToBase64 } from "@openai/agents/utils";
import { isBytes } from "../../../base/json-text.js";
import type { Reading } from "../../../features/functions/live.js";

/** The SDK takes the data of an image or a file as bytes or as base64, and a set can hold only base64. */
export const READING: Reading = {
  scripted: (output) => (Array.isArray(output) ? output.map(withBase64) : withBase64(output)),
};

function withBase64(output: unknown): unknown {
  const { type } = Object(output) as { type?: unknown };
  if (type !== "image" && type !== "file") return output;
  const encoded = (holder: { data?: unknown }) =>
    isBytes(holder?.data) ? { ...holder, data: encodeUint8ArrayToBase64(holder.data) } : holder;
  return { ...encoded(output as object), [type]: encoded(Object(output)[type]) };
}
