import { unusable } from "../base/errors.js";

/**
 * - `missing` replays what a recording has, and records the rest.
 * - `none` sends nothing and writes nothing, so a call that the recording lacks is blocked.
 * - `all` records afresh.
 */
export type RecordMode = "missing" | "none" | "all";

export interface RecordSetting {
  mode: RecordMode;
  /** Why this mode holds, as a clause for a message: `CI is set`. */
  reason: string;
}

/** The mode that `TOOLMOCK_RECORD` names. Without that variable it is `none` in CI, and `missing` elsewhere. */
export function recordMode(): RecordSetting {
  // `set NAME=value && ...` on Windows leaves a space at the end of the value.
  const named = process.env.TOOLMOCK_RECORD?.trim() ?? "";
  if (named === "missing" || named === "none" || named === "all")
    return { mode: named, reason: `TOOLMOCK_RECORD is "${named}"` };
  if (named !== "")
    throw unusable(`TOOLMOCK_RECORD must be "missing", "none" or "all", not ${JSON.stringify(named)}.`);
  const ci = process.env.CI?.trim().toLowerCase() ?? "";
  if (ci === "" || ci === "0" || ci === "false")
    return { mode: "missing", reason: "neither TOOLMOCK_RECORD nor CI is set" };
  return { mode: "none", reason: "CI is set" };
}
