import { html, nothing } from "lit";
import { messageOf } from "../../base/attempt.js";
import { note } from "../controls/notes.js";

/** One request to the host at a time, and how it went. */
export class HostRequest {
  isRunning = false;
  failure = "";
  readonly #refresh: () => void;
  #controller = new AbortController();

  constructor(refresh: () => void) {
    this.#refresh = refresh;
  }

  /** `finish` is not called for a request that was stopped or overtaken. */
  async run<Result>(
    start: (signal: AbortSignal) => Promise<Result>,
    finish: (result: Result) => void,
  ): Promise<void> {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    this.isRunning = true;
    this.failure = "";
    this.#refresh();
    try {
      const result = await start(signal);
      if (!signal.aborted) finish(result);
    } catch (error) {
      if (!signal.aborted) this.failure = messageOf(error) || "No reason was given.";
    }
    if (!signal.aborted) this.isRunning = false;
    this.#refresh();
  }

  stop(): void {
    this.#controller.abort();
  }

  render(waiting: string, failed: string): unknown {
    if (this.isRunning)
      return html`<p class="row muted" role="status"><span class="spinner"></span>${waiting}</p>`;
    return this.failure ? html`<div role="alert">${note("bad", `${failed} ${this.failure}`)}</div>` : nothing;
  }
}
