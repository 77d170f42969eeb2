import { createMocks } from "toolmock";

/** Mocks with a tool for each route, named after it. A list is a sequence, and null has no answer. */
export function routes(responses, options) {
  const tool = ([request, respond]) => [request, { request, cases: respond ? [{ respond }] : [] }];
  return createMocks(
    { name: "Routes", tools: Object.fromEntries(Object.entries(responses).map(tool)) },
    options,
  );
}

/** What a promise rejects with. */
export const failureOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It did not fail, but gave ${JSON.stringify(value)}.`)),
    (error) => error,
  );
