// toolmock's own real requests must get past `mockNetwork`, and past the guard around `mockFetch`.
// Those watch Node's sockets, which this file cannot import, so they leave a way out on the global object.

/** The key is registered, so that the ESM and CommonJS copies of the package share one way out. */
export const WAY_OUT: unique symbol = Symbol.for("toolmock.wayOut");

export interface WayOut {
  /** Runs `send`, and lets out what it sends until its promise settles. */
  run<T>(send: () => Promise<T>, request?: Request): Promise<T>;
  /** Whether the calling code was started by `run`. */
  isLeaving(): boolean;
}

/** There is a way out only in Node, and only while its sockets are watched. */
export function wayOut(): WayOut | undefined {
  return (globalThis as { [WAY_OUT]?: WayOut })[WAY_OUT];
}

/** Makes a real request that toolmock has already decided to allow. */
export function sendOut<T>(send: () => Promise<T>, request?: Request): Promise<T> {
  return wayOut()?.run(send, request) ?? send();
}
