// Which of a provider's answers are whole, and that a whole one replays as it came.

import { existsSync, readFileSync } from "node:fs";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { recordModel } from "toolmock/node";
import { describe, expect, test } from "vitest";
import { realServer } from "../support/services.js";
import { notes, recordingOf, setMode } from "./helpers.js";

const SSE = "text/event-stream";
const JSON_TYPE = "application/json";
const GEMINI = "/v1beta/models/m:streamGenerateContent";
const DONE = "data: [DONE]\n\n";

const data = (...values) => values.map((value) => `data: ${JSON.stringify(value)}\n\n`).join("");
const named = (...types) => types.map((type) => `event: ${type}\n${data({ type })}`).join("");
const choice = (index, finish_reason, more) => ({
  choices: [{ index, delta: { content: "é" }, finish_reason }],
  ...more,
});
const candidate = (finishReason, index) => ({
  candidates: [{ content: { parts: [{ text: "é" }] }, finishReason, index }],
});
const googleError = (code, message) => JSON.stringify({ error: { code, message } });

/** A provider that gives one answer. `end` writes the body, and by default closes it. */
async function provider({ body, status = 200, type = SSE, path = "/v1", end = (to) => to.end(body) }) {
  const server = await realServer((_request, response) =>
    end(response.writeHead(status, { "content-type": type })),
  );
  const { file } = await recordingOf();
  function ask(mode, signal) {
    const mocks = createMocks();
    setMode(mode);
    recordModel(mocks, server.url, { file });
    return mockFetch(mocks)(server.url + path, { method: "POST", body: "{}", signal });
  }
  return { ask, file };
}

describe("is kept, and replays as it came:", () => {
  const logprobsResult = { chosenCandidates: [{ token: " extraordinarily", logProbability: -0.5 }] };
  const withLogprobs = {
    candidates: [{ content: { parts: [{ text: "So extraordinarily" }] }, logprobsResult }],
  };
  test.for(
    Object.entries({
      "two choices": { body: data(choice(0, null), choice(1, "length"), choice(0, "stop")) + DONE },
      "a chat with usage and no [DONE]": {
        body: data(choice(0, "stop", { usage: null }), { choices: [], usage: { total_tokens: 9 } }),
      },
      "a chat with a filter's chunks around it": {
        body: data({ choices: [] }, choice(0, "stop"), choice(0, null)),
      },
      "a response that ran out of tokens": { body: named("response.created", "response.incomplete") },
      "a message with pings and an unknown event": {
        body: named("ping", "message_start", "novelty", "ping", "message_stop"),
      },
      "a prompt that Gemini blocked": {
        body: data({ promptFeedback: { blockReason: "SAFETY" }, usageMetadata: {} }),
      },
      "Gemini's usage after its finish": { body: data(candidate("MAX_TOKENS"), { usageMetadata: {} }) },
      "Gemini's log probabilities": { type: JSON_TYPE, body: JSON.stringify(withLogprobs) },
      "an interaction": {
        body: data({ event_type: "interaction.created" }, { event_type: "interaction.completed" }),
      },
      "a bad request, labelled as a stream": {
        status: 400,
        path: `${GEMINI}?alt=sse`,
        body: googleError(400, "The input has too many tokens."),
      },
    }),
  )("%s", async ([, answer]) => {
    const { ask, file } = await provider(answer);
    for (const mode of ["missing", "none"]) {
      const response = await ask(mode);
      expect([response.status, await response.text()]).toEqual([answer.status ?? 200, answer.body]);
    }
    expect(readFileSync(file, "utf8")).not.toContain("REDACTED");
  });
});

describe("is not kept:", () => {
  const badKey = googleError(400, "API key not valid. Please pass a valid API key.");
  const refusal = (message, code) => ({
    status: 400,
    type: JSON_TYPE,
    body: JSON.stringify({ error: { type: "invalid_request_error", message, code } }),
  });
  const reasons = {
    "cut short": {
      "one of two choices": { body: data(choice(1, null), choice(0, "stop")) },
      "one of two candidates": { body: data(candidate(undefined, 1), candidate("STOP")) },
      "a chat without the usage that it announced": { body: data(choice(0, "stop", { usage: null })) },
      "only a ping": { body: named("ping") },
      "only Gemini's usage": { body: data({ usageMetadata: {} }) },
      "a message that a gateway closed": { body: named("message_start") + DONE },
      "an unfinished interaction": { body: data({ event_type: "interaction.created" }) },
      "the bracket of a list": { type: JSON_TYPE, path: GEMINI, body: "[" },
      "half a character": { body: Buffer.from('data: {"choices":[{"delta":{"content":"é').subarray(0, -1) },
    },
    "ended in an error": {
      "Anthropic's error event": { body: named("message_start", "error") },
      "a failed response": { body: named("response.created", "response.failed") },
      "an error event in words": { body: `${data(choice(0, null))}event: error\ndata: Lost\n\n${DONE}` },
      "Gemini's bare error": { body: data(candidate("STOP")) + googleError(503, "Overloaded") },
      "an error in a list": { type: JSON_TYPE, path: GEMINI, body: `[${googleError(503, "Overloaded")}]` },
    },
    "a refusal": {
      "a bad key, labelled as a stream": { status: 400, path: `${GEMINI}?alt=sse`, body: badKey },
      "a bad key, in a list": { status: 400, type: JSON_TYPE, path: GEMINI, body: `[${badKey}]` },
      "a spend limit": refusal("You have reached your specified API usage limits."),
      "an unverified account": refusal("Your organization must be verified to stream this model."),
    },
    "TOOLMOCK_RECORD=all": {
      "a signature that no longer fits": refusal(
        "messages.1.content.0: Invalid `signature` in `thinking` block",
      ),
      "a forgotten response": refusal("Not found.", "previous_response_not_found"),
      "another account's reasoning": refusal("Could not be verified.", "invalid_encrypted_content"),
    },
  };
  test.for(
    Object.entries(reasons).flatMap(([reason, answers]) =>
      Object.entries(answers).map(([name, answer]) => [name, reason, answer]),
    ),
  )("%s", async ([, reason, answer]) => {
    const { ask, file } = await provider(answer);
    const printed = notes();
    expect(Buffer.from(await (await ask("missing")).arrayBuffer())).toEqual(Buffer.from(answer.body));
    expect(existsSync(file)).toBe(false);
    expect(printed()).toContain(reason);
  });
});

describe.for(["cancels", "aborts"])("a client that %s once the model has finished", (how) => {
  test.for([
    ["Gemini", data(candidate(), candidate("STOP")), ""],
    ["a chat", data(choice(0, "stop")), ""],
    ["a response, with half of the next event", named("response.created", "response.completed"), "data: [DO"],
  ])("has recorded %s", async ([, whole, more]) => {
    const { ask, file } = await provider({ end: (response) => response.write(whole + more) });
    const controller = new AbortController();
    const reader = (await ask("missing", controller.signal)).body.getReader();
    await reader.read();
    if (how === "cancels") await reader.cancel();
    else controller.abort();
    await expect.poll(() => existsSync(file)).toBe(true);
    expect(await (await ask("none")).text()).toBe(whole);
  });
});
