import { messageOf } from "./analysis.js";

/** A result, or why there is none. */
export type Verdict<Result> =
  | { result: Result; refusal?: undefined }
  | { result?: undefined; refusal: string };

export function attempt<Result>(run: () => Result): Verdict<Result> {
  try {
    return { result: run() };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}
