/** Safari cannot iterate over a stream. An abort cancels it. */
export function chunksOf(
  stream: ReadableStream<Uint8Array>,
  signal?: AbortSignal,
): AsyncIterable<Uint8Array> {
  const reader = (signal ? stream.pipeThrough(new TransformStream(), { signal }) : stream).getReader();
  return {
    [Symbol.asyncIterator]: () => ({ next: () => reader.read() as Promise<IteratorResult<Uint8Array>> }),
  };
}
