/** Every command ends with one of these. */
export const EXIT = {
  /** Answered, or clean. */
  ok: 0,
  /** The input was usable, and the verdict is no. */
  no: 1,
  /** The input or the command line cannot be used. */
  unusable: 2,
} as const;
