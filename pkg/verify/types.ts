import type { Journal } from "../core/journal.js";
import type { EvidenceReport } from "../evidence/types.js";
import type { CaseUsage } from "../generated/types.js";
import type { VerifyOptions } from "./options.js";

/** What `verify()` reads, of mocks or of a journal file. */
export interface Conversation {
  journal: Journal;
  usage(): CaseUsage[];
  report(): EvidenceReport;
}

/** One thing that `verify()` looks at. */
export interface Verification {
  options: readonly (keyof VerifyOptions)[];
  /** A paragraph for each problem: what is wrong, then the remedy. */
  problems(conversation: Conversation, options: VerifyOptions): string[];
}
