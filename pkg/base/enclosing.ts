import type { AsyncLocalStorage } from "node:async_hooks";

/** Follows a value through the calls and awaits of a function. Browsers can follow it only up to the first await. */
export class Enclosing<Value> {
  /** It is made only when needed, as it slows promises. */
  #storage: AsyncLocalStorage<Value> | undefined;
  #current: Value | undefined;

  get followsAwaits(): boolean {
    return this.#storage !== undefined;
  }

  get current(): Value | undefined {
    return this.#storage ? this.#storage.getStore() : this.#current;
  }

  run<Result>(value: Value, body: () => Result): Result {
    const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
    this.#storage ??= hooks && new hooks.AsyncLocalStorage();
    if (this.#storage) return this.#storage.run(value, body);
    const outer = this.#current;
    this.#current = value;
    try {
      return body();
    } finally {
      this.#current = outer;
    }
  }
}
