import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { chat, imported } from "./support.js";

const reply = (mocks, name, args) => {
  const { body, format, isError } = mocks.call(name, args).response;
  return [body, format, isError];
};
const openAiCall = (id, name, args) => ({ id, type: "function", function: { name, arguments: args } });

describe("OpenAI chat", () => {
  test("pairs parallel calls by id, whatever order the results come in", () => {
    const { body } = imported([
      {
        role: "assistant",
        tool_calls: [openAiCall("a", "get", '{"n":1}'), openAiCall("b", "get", '{"n":2}')],
      },
      { role: "tool", tool_call_id: "b", content: [{ type: "text", text: "two" }] },
      { role: "tool", tool_call_id: "a", content: "one" },
    ]);
    expect([body("get", { n: 1 }), body("get", { n: 2 })]).toEqual(["one", "two"]);
  });

  test("pairs parallel calls that share an id by name, then in order", () => {
    const calls = [
      openAiCall("0", "get", '{"n":1}'),
      openAiCall("0", "get", '{"n":2}'),
      openAiCall("0", "put", "{}"),
    ];
    const results = [
      ["put", "stored"],
      ["get", "one"],
      ["get", "two"],
    ];
    const { body } = imported([
      { role: "assistant", tool_calls: calls },
      ...results.map(([name, content]) => ({ role: "tool", tool_call_id: "0", name, content })),
    ]);
    expect([body("get", { n: 1 }), body("get", { n: 2 }), body("put")]).toEqual(["one", "two", "stored"]);
  });

  test("does not give a result to an earlier, unanswered call with its id", () => {
    const { body, warnings } = imported([chat(["get", { n: 1 }]), chat(["get", { n: 2 }, "two"])]);
    expect([body("get", { n: 1 }), body("get", { n: 2 })]).toEqual([undefined, "two"]);
    expect(warnings).toEqual(['left out 1 call of "get" with no result']);
  });

  test("says when a result follows no call", () => {
    const { warnings } = imported([
      { role: "tool", tool_call_id: "x", content: "?" },
      ...chat(["get", {}, "ok"]),
    ]);
    expect(warnings).toEqual(["left out 1 result with no call"]);
  });

  test("reads the older function_call, and custom tools", () => {
    const { body } = imported([
      { role: "assistant", content: null, function_call: { name: "old", arguments: '{"a":1}' } },
      { role: "function", name: "old", content: "still works" },
      {
        role: "assistant",
        tool_calls: [{ id: "c", type: "custom", custom: { name: "sql", input: "SELECT *" } }],
      },
      { role: "tool", tool_call_id: "c", content: "3 rows" },
    ]);
    expect([body("old", { a: 1 }), body("sql", "SELECT *")]).toEqual(["still works", "3 rows"]);
  });

  test("counts a call once in a log where every request repeats the history", () => {
    const history = [
      { role: "user", content: "go" },
      ...chat(["poll", {}, "1"], ["poll", {}, "2"], ["poll", {}, "3"]),
    ];
    const lines = [1, 3, 5, 7].map((length) => ({
      request: {
        messages: history.slice(0, length),
        tools: [{ type: "function", function: { name: "poll" } }],
      },
      response: { choices: [{ message: history[length] ?? { role: "assistant", content: "done" } }] },
    }));
    const { set, warnings } = imported(lines.map((line) => JSON.stringify(line)).join("\n"));
    expect(set.tools.poll.cases[0].respond).toEqual([{ text: "1" }, { text: "2" }, { text: "3" }]);
    expect(warnings).toEqual([]);
  });
});

test("OpenAI Responses items, and those of the Agents SDK", () => {
  const { mocks } = imported([
    { type: "function_call", id: "fc_1", call_id: "a", name: "get", arguments: '{"n":1}' },
    { type: "function_call", id: "fc_2", call_id: "b", name: "get", arguments: '{"n":2}' },
    { type: "function_call_output", call_id: "b", output: [{ type: "input_text", text: "two" }] },
    { type: "function_call_output", call_id: "a", output: '{"n": 1.0}' },
    {
      type: "mcp_call",
      id: "m",
      server_label: "s",
      name: "ask",
      arguments: "{}",
      output: null,
      error: "down",
    },
    { type: "function_call", callId: "c", name: "get", arguments: '{"n":3}' },
    { type: "function_call_result", callId: "c", name: "get", output: { type: "text", text: "three" } },
  ]);
  expect(reply(mocks, "get", { n: 1 })).toEqual(['{"n": 1.0}', "json", false]);
  expect(reply(mocks, "get", { n: 2 })).toEqual(["two", "text", false]);
  expect(reply(mocks, "ask")).toEqual(["down", "text", true]);
  expect(reply(mocks, "get", { n: 3 })).toEqual(["three", "text", false]);
});

test("a tool in a namespace is named as sets name it", () => {
  const { body } = imported([
    { type: "function_call", call_id: "a", namespace: "crm", name: "find", arguments: "{}" },
    { type: "function_call_output", call_id: "a", output: "found" },
  ]);
  expect(body("crm.find")).toBe("found");
});

test("Anthropic blocks", () => {
  const image = [{ type: "image", source: { type: "base64", media_type: "image/png", data: "iVBORw==" } }];
  const use = (id) => ({ type: "tool_use", id, name: "get", input: { id } });
  const { mocks, set } = imported({
    system: "Be brief.",
    messages: [
      {
        role: "assistant",
        content: [
          { type: "server_tool_use", id: "s", name: "web_search", input: {} },
          ...["a", "b", "c", "d"].map(use),
        ],
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "a", content: "no such id", is_error: true },
          {
            type: "tool_result",
            tool_use_id: "b",
            content: [
              { type: "text", text: "x" },
              { type: "text", text: "y" },
            ],
          },
          { type: "tool_result", tool_use_id: "c" },
          { type: "tool_result", tool_use_id: "d", content: image },
        ],
      },
    ],
  });
  expect(Object.keys(set.tools)).toEqual(["get"]);
  expect(["a", "b", "c", "d"].map((id) => reply(mocks, "get", { id }))).toEqual([
    ["no such id", "text", true],
    ["x\ny", "text", false],
    ["", "text", false],
    [JSON.stringify(image), "json", false],
  ]);
});

describe("AI SDK", () => {
  const values = { object: { type: "text", value: "mine" }, string: '{"a":1}', number: 7, nothing: null };

  function realRun() {
    const usage = { inputTokens: {}, outputTokens: {} };
    const ask = (kinds) => ({
      content: kinds.map((kind) => ({
        type: "tool-call",
        toolCallId: kind,
        toolName: "get",
        input: JSON.stringify({ kind }),
      })),
      finishReason: { unified: "tool-calls" },
    });
    const turns = [
      ask(["object", "string"]),
      ask(["number", "nothing", "broken"]),
      { content: [], finishReason: { unified: "stop" } },
    ];
    const execute = async ({ kind }) =>
      kind in values ? values[kind] : Promise.reject(new Error("it broke"));
    return generateText({
      model: new MockLanguageModelV3({ doGenerate: async () => ({ ...turns.shift(), usage, warnings: [] }) }),
      tools: { get: tool({ inputSchema: z.object({ kind: z.string() }), execute }) },
      stopWhen: stepCountIs(5),
      prompt: "go",
    });
  }

  test.each([
    ["messages", (result) => result.response.messages],
    ["steps", (result) => result.steps],
    ["whole result", (result) => result],
  ])("the %s of a real run keep each result's type", async (_name, pick) => {
    const { mocks, set, warnings } = imported(pick(await realRun()));
    for (const [kind, value] of Object.entries(values))
      expect(await mocks.fn("get")({ kind })).toEqual(value);
    await expect(mocks.fn("get")({ kind: "broken" })).rejects.toThrow("it broke");
    expect(set.tools.get.cases).toHaveLength(5);
    expect(warnings).toEqual([]);
  });

  test("UI messages, version 4 parts, denied calls and a provider's own tools", () => {
    const { mocks, set, warnings } = imported([
      {
        role: "assistant",
        parts: [
          { type: "tool-result", toolCallId: "1", state: "output-available", input: { n: 1 }, output: [1] },
          {
            type: "dynamic-tool",
            toolName: "ask",
            toolCallId: "2",
            state: "output-error",
            input: {},
            errorText: "no",
          },
          { type: "tool-pay", toolCallId: "3", state: "output-denied", input: {} },
        ],
      },
      {
        role: "assistant",
        content: [
          { type: "tool-call", toolCallId: "4", toolName: "old", args: { n: 4 } },
          { type: "tool-call", toolCallId: "5", toolName: "pay", input: {} },
          { type: "tool-call", toolCallId: "6", toolName: "search", input: {}, providerExecuted: true },
          { type: "tool-result", toolCallId: "6", toolName: "search", output: { type: "json", value: [] } },
        ],
      },
      {
        role: "tool",
        content: [
          { type: "tool-result", toolCallId: "4", toolName: "old", result: { ok: false }, isError: true },
          { type: "tool-result", toolCallId: "5", toolName: "pay", output: { type: "execution-denied" } },
        ],
      },
    ]);
    expect(Object.keys(set.tools)).toEqual(["result", "ask", "old"]);
    expect(reply(mocks, "result", { n: 1 })).toEqual(["[1]", "json", false]);
    expect(reply(mocks, "ask")).toEqual(["no", "text", true]);
    expect(reply(mocks, "old", { n: 4 })).toEqual(['{"ok":false}', "json", true]);
    expect(warnings).toEqual(['left out 2 calls of "pay" with no result']);
  });

  test("a JSON result in a file keeps its key order and number spellings", () => {
    const { body } = imported(`[
      { "type": "tool-call", "toolCallId": "1", "toolName": "get", "input": {} },
      { "type": "tool-result", "toolCallId": "1", "output": { "type": "json", "value": { "b": 1.50, "2": 9007199254740993 } } }
    ]`);
    expect(body("get")).toBe('{"b":1.50,"2":9007199254740993}');
  });
});

test("LangChain messages", () => {
  const { mocks } = imported([
    new AIMessage({ content: "", tool_calls: [{ id: "a", name: "get", args: { n: 1 } }] }),
    new ToolMessage({ tool_call_id: "a", content: "nope", status: "error" }),
  ]);
  expect(reply(mocks, "get", { n: 1 })).toEqual(["nope", "text", true]);
});

test("what looks like a call inside arguments or a result is only data", () => {
  const inner = { type: "tool_use", id: "x", name: "inner", input: {} };
  const { set } = imported([
    { type: "tool_use", id: "a", name: "outer", input: { inner } },
    { type: "tool_result", tool_use_id: "a", content: [inner] },
  ]);
  expect(Object.keys(set.tools)).toEqual(["outer"]);
});
