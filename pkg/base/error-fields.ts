// The fields of a real error that callers branch on, on their way into a response's `js.error` and back out of it.

type Fields = Record<string, unknown>;

/** `fetch` has its code in `cause`, and axios has the status in `response`. */
export function errorFields(thrown: unknown): Fields {
  const { name, cause, response } = Object(thrown) as Fields;
  const inner = { cause: picked(cause, ["code", "message"]), response: picked(response, ["status"]) };
  return {
    ...(typeof name === "string" && name !== "Error" && { name }),
    ...picked(thrown, ["code", "status", "statusCode", "type"]),
    ...("code" in inner.cause && { cause: inner.cause }),
    ...("status" in inner.response && { response: inner.response }),
  };
}

function picked(from: unknown, names: string[]): Fields {
  const fields = names.map((name) => [name, (Object(from) as Fields)[name]]);
  return Object.fromEntries(
    fields.filter(([, value]) => typeof value === "string" || Number.isFinite(value)),
  );
}

/** An error with these fields. One that is named `TypeError` is one, as a failure of `fetch` is. */
export function errorWith(message: string, fields: object = {}): Error {
  const error = (fields as Fields).name === "TypeError" ? new TypeError(message) : new Error(message);
  return Object.assign(error, fields);
}
