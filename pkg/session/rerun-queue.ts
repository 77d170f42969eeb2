// The timers are saved before a test can fake them.
const { setTimeout: realSetTimeout, clearTimeout: realClearTimeout } = globalThis;

/**
 * Lets the calls that lost a race run again one at a time, so that they do not all race once more.
 * The queue only saves work: the engine checks every run, in turn or not.
 */
export class RerunQueue {
  #last: Promise<void> = Promise.resolve();

  /**
   * Resolves at the caller's turn, to the function that ends the turn. A turn also ends after `patienceMs`, because
   * its function may hang, or wait for a call that is behind it in the queue.
   */
  async join(patienceMs: number): Promise<() => void> {
    const earlier = this.#last;
    let letNextIn!: () => void;
    this.#last = new Promise((resolve) => (letNextIn = resolve));
    await earlier;
    const timer = realSetTimeout(letNextIn, patienceMs);
    return () => {
      realClearTimeout(timer);
      letNextIn();
    };
  }
}
