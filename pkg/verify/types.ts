import type { Session } from "../core/session.js";
import type { VerifyOptions } from "./options.js";

/** One thing that `verify()` looks at. */
export interface Verification {
  options: readonly (keyof VerifyOptions)[];
  /** A paragraph for each problem: what is wrong, then the remedy. */
  problems(session: Session, options: VerifyOptions): string[];
}
