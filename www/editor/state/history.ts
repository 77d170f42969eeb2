const MOST_STEPS = 500;
const MOST_CHARACTERS = 100_000_000;
const PAUSE_MS = 1500;

/** The undo and redo stacks of a text. A step may also hold what was on screen when the text changed. */
export class History<Step extends { text: string }> {
  #past: Step[] = [];
  #future: Step[] = [];
  #typing: { field: string; at: number } | undefined;

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Records the version that an edit replaces. Keystrokes in one `field` with no pause between them form one step. */
  record(before: Step, field: string | undefined): void {
    const at = performance.now();
    const goesOn = this.#typing && this.#typing.field === field && at - this.#typing.at < PAUSE_MS;
    this.#typing = field === undefined ? undefined : { field, at };
    this.#future = [];
    if (goesOn) return;
    const room = Math.min(MOST_STEPS, Math.ceil(MOST_CHARACTERS / (before.text.length + 1)));
    this.#past = [...this.#past, before].slice(-room);
  }

  undo(text: string): Step | undefined {
    return this.#shift(this.#past, this.#future, text);
  }

  redo(text: string): Step | undefined {
    return this.#shift(this.#future, this.#past, text);
  }

  #shift(from: Step[], to: Step[], text: string): Step | undefined {
    const step = from.pop();
    if (step) to.push({ ...step, text });
    this.#typing = undefined;
    return step;
  }
}
