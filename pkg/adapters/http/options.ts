import { checkOptions } from "../../base/options.js";
import { checkTimeoutCap } from "../../session/waits.js";

export interface MockFetchOptions {
  /** Sends what may go to a real service. By default, the global `fetch` as it is now. */
  live?: ((request: Request) => Promise<Response>) | undefined;
  /** Origins, such as the model's API, where a request that fits no route goes out unjournalled. */
  passThrough?: readonly string[] | undefined;
  /** How long a `timeout` fault hangs if nothing aborts it. 30 seconds by default. */
  timeoutCapMs?: number | undefined;
}

export function checkFetchOptions(owner: string, options: MockFetchOptions): void {
  checkOptions(owner, options, ["live", "passThrough", "timeoutCapMs"]);
  checkTimeoutCap(options.timeoutCapMs);
}
