import { createMocks } from "toolmock";
import { expect, test, vi } from "vitest";
import { z } from "zod";

/** Its default and transform show whether a case is matched on what the model sent. */
export const schema = z.object({
  city: z.string().toUpperCase(),
  days: z.number().default(1),
});

const inCity = (city, respond) => ({ raw: { equals: { city } }, respond });
const cases = [
  inCity("Oslo", { json: { sky: "rain" } }),
  inCity("Error", { text: "station down", isError: true }),
  inCity("Timeout", { fault: "timeout" }),
  inCity("Malformed", { json: { sky: "rain" }, fault: "malformed" }),
];
export const weatherMocks = (options) =>
  createMocks({ name: "Weather", tools: { weather: { cases } } }, options);
export const city = (name) => JSON.stringify({ city: name });

/** Aborts as soon as a call has reached the mocks, however slow the machine. */
export function abortWhenCalled(mocks) {
  const controller = new AbortController();
  vi.waitUntil(() => mocks.calls.length > 0, 50_000).then(() => controller.abort(new Error("gave up")));
  return controller.signal;
}

/**
 * What holds in every framework. `run(mocks, real, name, argumentText, { signal, options })` runs its loop on one
 * call, and resolves to what the model was told. With no mocks it runs the user's own tool.
 */
export function behavesLikeTheRealTool(run) {
  const unreachable = () => expect.unreachable("the real tool ran");
  const outcome = (promise) => promise.catch((error) => `rejected: ${error.message}`);

  test("success: the model is told what the real tool would have told it", async () => {
    const [mocks, real] = [weatherMocks(), vi.fn()];
    const told = await run(mocks, real, "weather", city("Oslo"));
    expect(JSON.stringify(told)).toContain("rain");
    expect(told).toEqual(await run(undefined, () => ({ sky: "rain" }), "weather", city("Oslo")));
    expect(mocks.calls).toMatchObject([{ tool: "weather", args: { city: "Oslo" }, via: "function" }]);
    expect(real).not.toHaveBeenCalled();
    mocks.verify();
  });

  test("error: it is handled as the real tool's exception is", async () => {
    const mocks = weatherMocks();
    const throwing = () => Promise.reject(new Error("station down"));
    const told = await run(mocks, unreachable, "weather", city("Error"));
    expect(told).toEqual(await run(undefined, throwing, "weather", city("Error")));
    mocks.verify();
  });

  test("timeout: it hangs until the run is aborted", async () => {
    const mocks = weatherMocks();
    const signal = abortWhenCalled(mocks);
    expect(await outcome(run(mocks, unreachable, "weather", city("Timeout"), { signal }))).toMatch(
      /^rejected: (gave up|Abort)/,
    );
    mocks.verify();
  });

  test("timeout: at its cap it is the tool's error", async () => {
    const told = await run(weatherMocks(), unreachable, "weather", city("Timeout"), {
      options: { timeoutCapMs: 1 },
    });
    const timingOut = () =>
      Promise.reject(Object.assign(new Error("weather timed out"), { name: "TimeoutError" }));
    expect(told).toEqual(await run(undefined, timingOut, "weather", city("Timeout")));
  });

  test("malformed: the model is given corrupt text", async () => {
    const told = await run(weatherMocks(), unreachable, "weather", city("Malformed"));
    expect(told).toEqual(await run(undefined, () => '{"sky":\uFFFD', "weather", city("Oslo")));
  });

  test("a blocked call is swallowed by the loop, and caught by verify", async () => {
    const [mocks, real] = [weatherMocks(), vi.fn()];
    await run(mocks, real, "weather", city("Olso"));
    expect(real).not.toHaveBeenCalled();
    expect(() => mocks.verify()).toThrow(/found 1 problem.*"weather" is blocked.*Olso/s);
  });

  test.each([
    ["a wrong type", "weather", '{"city":5}', /city/],
    ["broken JSON", "weather", '{"city":', /JSON/],
    ["an unknown tool", "wether", city("Oslo"), /weather/],
  ])("%s is refused as without mocks, and caught by verify", async (_kind, name, args, reason) => {
    const [mocks, real] = [weatherMocks(), vi.fn()];
    const withoutStacks = (told) => JSON.stringify(told ?? null).replaceAll(/\\n +at [^\\]*/g, "");
    const told = await outcome(run(mocks, real, name, args));
    expect(withoutStacks(told)).toEqual(withoutStacks(await outcome(run(undefined, real, name, args))));
    expect(real).not.toHaveBeenCalled();
    expect(mocks.calls).toMatchObject([
      { tool: name, rawArgs: args, rejected: expect.stringMatching(reason) },
    ]);
    expect(() => mocks.verify()).toThrow(
      `"${name}" was refused before it reached a tool.\n   Arguments: ${args}`,
    );
  });

  test("live: the real tool gets parsed arguments, and its result or failure is noted", async () => {
    const mocks = weatherMocks({ policy: "live" });
    const real = vi.fn().mockResolvedValueOnce({ sky: "sun" }).mockRejectedValue(new Error("no key"));
    expect(JSON.stringify(await run(mocks, real, "weather", city("Rome")))).toContain("sun");
    expect(await run(mocks, real, "weather", city("Rome"))).toEqual(
      await run(undefined, real, "weather", city("Rome")),
    );
    expect(real.mock.calls[0][0]).toEqual({ city: "ROME", days: 1 });
    expect(mocks.calls.map((call) => call.live)).toMatchObject([
      { ok: true, response: { text: '{"sky":"sun"}', format: "json" } },
      { ok: false },
    ]);
  });
}

/** An AI SDK provider tool, as `openai.tools.mcp()` makes it. */
export const hostedMcp = (allowedTools) => ({
  type: "provider",
  id: "openai.mcp",
  args: { serverLabel: "sky", serverUrl: "https://sky.example/mcp", allowedTools },
  inputSchema: z.object({}),
});
