export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A result, or why there is none. */
export type Attempt<Result> =
  | { result: Result; refusal?: undefined }
  | { result?: undefined; refusal: string };

export function attempt<Result>(run: () => Result): Attempt<Result> {
  try {
    return { result: run() };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}
