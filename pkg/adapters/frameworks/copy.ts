/** A copy that, unlike a spread, keeps the class and the hidden properties that frameworks rely on. */
export function copyWith<T extends object>(original: T, changes: object): T {
  const properties = {
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.getOwnPropertyDescriptors(changes),
  };
  return Object.create(Object.getPrototypeOf(original) as object, properties) as T;
}
