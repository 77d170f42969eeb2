export interface VerifyOptions {
  /** Passes although no call was made. */
  allowNoCalls?: boolean | undefined;
  /** Fails for each case that answered no call: of every tool, or of those named. */
  requireCasesUsed?: boolean | readonly string[] | undefined;
  /** Fails while a tool lacks a confirmed effect: any called tool that may write, or any of those named. */
  requireEffects?: boolean | readonly string[] | undefined;
  /** Fails unless a real call of each of these tools succeeded. */
  requireExecuted?: readonly string[] | undefined;
}
