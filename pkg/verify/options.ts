export interface VerifyOptions {
  /** Passes although no call was made. */
  allowNoCalls?: boolean | undefined;
  /** Fails for each case that answered no call: of every tool, or of those named. */
  requireCasesUsed?: boolean | readonly string[] | undefined;
}
