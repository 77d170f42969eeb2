// The build puts these in place of what @mswjs/interceptors takes from the global object. See scripts/build/js.mjs.

import { runInThisContext } from "node:vm";

/** Jest gives a test file globals of its own, and fakes their timers. These are the real process's. */
const real = runInThisContext("globalThis") as typeof globalThis;

export const nextTick: NodeJS.Process["nextTick"] = real.process.nextTick;
export const { setImmediate, setTimeout, clearTimeout } = real;

/** `Promise.withResolvers`, which Node 20 lacks. */
export function withResolvers<T>(): object {
  let settlers = {};
  const promise = new Promise<T>((resolve, reject) => (settlers = { resolve, reject }));
  return { promise, ...settlers };
}
