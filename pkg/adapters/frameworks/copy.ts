/**
 * A copy that, unlike a spread, keeps the class and the hidden properties that frameworks rely on.
 * Getters of the class still read the original, because only the original has the private fields.
 */
export function copyWith<T extends object>(original: T, changes: object): T {
  const getters = inherited(original).flatMap(([key, { get, set }]) =>
    get ? [[key, { get: get.bind(original), set, configurable: true }] as const] : [],
  );
  const properties = {
    ...Object.fromEntries(getters),
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.getOwnPropertyDescriptors(changes),
  };
  return Object.create(Object.getPrototypeOf(original) as object, properties) as T;
}

/** The members that the object's classes declare, each name once. `Object.prototype`, of any realm, is left out. */
function inherited(object: object): [string, PropertyDescriptor][] {
  const parent = Object.getPrototypeOf(object) as object | null;
  if (!parent || !Object.getPrototypeOf(parent)) return [];
  return Object.entries({
    ...Object.fromEntries(inherited(parent)),
    ...Object.getOwnPropertyDescriptors(parent),
  });
}

/** The methods of the object's classes, bound to it so that they find its private fields. */
export function boundMethods(original: object): object {
  const methods = inherited(original).filter(
    ([key, { value }]) =>
      typeof value === "function" && key !== "constructor" && !Object.hasOwn(original, key),
  );
  return Object.fromEntries(methods.map(([key, { value }]) => [key, value.bind(original)]));
}
