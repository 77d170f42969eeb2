/** Safari cannot iterate over a stream. An abort cancels the stream, and fails the read that is waiting. */
export function chunksOf(
  stream: ReadableStream<Uint8Array>,
  signal?: AbortSignal,
): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  const cancel = () => void reader.cancel(signal?.reason).catch(() => {});
  signal?.addEventListener("abort", cancel);
  async function next(): Promise<IteratorResult<Uint8Array>> {
    const result = await reader.read();
    if (result.done) signal?.removeEventListener("abort", cancel);
    signal?.throwIfAborted();
    return result as IteratorResult<Uint8Array>;
  }
  return { [Symbol.asyncIterator]: () => ({ next }) };
}
