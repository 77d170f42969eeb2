/** Every command ends with one of these. */
export const EXIT = {
  /** The call was answered, or no problem was found. */
  ok: 0,
  /** The input was usable, and the check failed or the call was not answered. */
  no: 1,
  /** The input or the command line cannot be used. */
  unusable: 2,
} as const;
