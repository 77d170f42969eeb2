// Tells whether the program has given undici's `setGlobalDispatcher` a dispatcher that Node's `fetch` would use.

/** Where undici keeps the global dispatcher. Which key Node reads depends on its version. */
const KEYS = [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`));

const verdicts = new WeakMap<object, boolean>();

export function hasOwnGlobalDispatcher(): boolean {
  return KEYS.some((key) => {
    const dispatcher = Reflect.get(globalThis, key) as object | undefined;
    if (!dispatcher) return false;
    if (!verdicts.has(dispatcher)) verdicts.set(dispatcher, !isDefault(dispatcher));
    return verdicts.get(dispatcher);
  });
}

/** undici installs an `Agent` with no options when it loads. Mistaking that one for the program's only costs speed. */
function isDefault(dispatcher: object): boolean {
  const kind = dispatcher.constructor?.name;
  // undici 8 keeps this wrapper under the first key, and the dispatcher itself under the second.
  if (kind === "Dispatcher1Wrapper") return true;
  // `compose` gives a proxy of the agent, with another `dispatch`.
  if (kind !== "Agent" || Reflect.get(dispatcher, "dispatch") !== Object.getPrototypeOf(dispatcher).dispatch)
    return false;
  const key = Object.getOwnPropertySymbols(dispatcher).find(({ description }) => description === "options");
  if (!key) return false;
  return Object.values(Reflect.get(dispatcher, key)).every(
    (value) => value === undefined || value === Infinity,
  );
}
