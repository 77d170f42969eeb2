import { unusable } from "../../base/errors.js";
import { blockedBySweep, type Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";

const REMEDY = "It is bound to the mocks that are swept. Bind it to those that the test is given.";

/**
 * A sweep's forks block "live" themselves, but a tool that is bound to the swept mocks would repeat its real call in
 * every run. This blocks such calls while `run` lasts, and then rejects, since an agent may swallow the tool's error.
 */
export async function withNothingLive(base: Session, run: () => Promise<void>): Promise<void> {
  let blocked: Call | undefined;
  const stop = base.overrideDecisions((call) =>
    call.decision.outcome === "live" ? (blocked = blockedBySweep(call, REMEDY)) : undefined,
  );
  await run().finally(() => {
    stop();
    if (blocked) throw unusable(base.credentials.clean(blocked.explanation!));
  });
}
