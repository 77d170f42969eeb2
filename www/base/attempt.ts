/** The message of a thrown value. The host page may throw a plain object, or an Error from another realm. */
export function messageOf(error: unknown): string {
  const { message } = Object(error) as { message?: unknown };
  if (typeof message === "string") return message;
  return error && typeof error === "object" ? "No reason was given." : String(error);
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
