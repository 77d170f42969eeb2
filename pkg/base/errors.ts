/** Marks a class's instances so that `instanceof` also holds across the ESM and CommonJS copies. */
export function brand(errorClass: abstract new (...args: never[]) => Error, name: string): void {
  const mark = Symbol.for(`toolmock.${name}`);
  Object.defineProperties(errorClass.prototype, {
    [mark]: { value: true },
    name: { value: name, writable: true, configurable: true },
  });
  Object.defineProperty(errorClass, Symbol.hasInstance, {
    value(this: unknown, value: unknown): boolean {
      if (this !== errorClass) return Function.prototype[Symbol.hasInstance].call(this, value);
      return typeof value === "object" && value !== null && mark in value;
    },
  });
}

/** Thrown when toolmock refuses an input or a call. The mocks stay usable. */
export class ToolmockError extends Error {
  /** Such as `limit` or `unknown-step`. Later releases may add codes. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
brand(ToolmockError, "ToolmockError");

/** What `work` returns, or undefined if it throws. */
export function unlessItThrows<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Makes the error for input that cannot be used as it is. */
export function unusable(message: string): ToolmockError {
  return new ToolmockError("bad-value", message);
}
