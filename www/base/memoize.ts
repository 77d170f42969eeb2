/** Wraps `compute` so that it runs again only when its inputs differ from those of the previous call. */
export function memoizeLast<Inputs extends unknown[], Result>(
  compute: (...inputs: Inputs) => Result,
): (...inputs: Inputs) => Result {
  let last: { inputs: Inputs; result: Result } | undefined;
  return (...inputs) => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) {
      last = { inputs, result: compute(...inputs) };
    }
    return last.result;
  };
}
