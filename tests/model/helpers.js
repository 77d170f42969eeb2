import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { recordModel } from "toolmock/node";
import { onTestFinished, vi } from "vitest";
import { folderWith } from "../support/cli.js";
import { modelStandIn } from "../support/model-stand-in.js";
import { closedLater } from "../support/services.js";

export function setMode(mode) {
  vi.stubEnv("TOOLMOCK_RECORD", mode);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Collects what toolmock prints. */
export function notes() {
  const spy = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.join("\n");
}

export const timesIn = (text, part) => text.split(part).length - 1;

/** A stand-in model and a file for it. By default the model counts its answers. */
export async function recordingOf(think, options = {}) {
  const model = closedLater(await modelStandIn(think ?? (() => ({ text: `Answer ${model.seen.length}` }))));
  const file = join(folderWith({}), "model.json");

  /** New mocks in that mode, with a plain client of the chat API. */
  function open(mode, more = {}, mocks = createMocks()) {
    setMode(mode);
    recordModel(mocks, model.url, { file, ...options, ...more });
    return clientOf(mocks, model.url);
  }
  return { model, file, open, text: () => readFileSync(file, "utf8") };
}

export function clientOf(mocks, url) {
  const post = (body, init = {}) =>
    mockFetch(mocks)(`${url}/v1/chat/completions`, { method: "POST", body: JSON.stringify(body), ...init });
  const bodyOf = (messages) => ({
    model: "m",
    messages: typeof messages === "string" ? [{ role: "user", content: messages }] : messages,
  });
  return {
    mocks,
    post,
    stream: (messages, init) => post({ ...bodyOf(messages), stream: true }, init),
    /** The model's words or arguments, or the message of the error that came in their place. */
    async ask(messages, init) {
      const { choices, error } = await (await post(bodyOf(messages), init)).json();
      return (
        error?.message ?? choices[0].message.content ?? choices[0].message.tool_calls[0].function.arguments
      );
    },
    verify: () => mocks.verify({ allowNoCalls: true }),
  };
}
