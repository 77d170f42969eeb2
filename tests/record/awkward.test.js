import { describe, expect, test } from "vitest";
import { chat, imported } from "./support.js";

/** Each case of the only tool, as its arguments and the texts that it answers with. */
function casesOf(messages) {
  const { set, warnings } = imported(messages);
  expect([Object.keys(set.tools), warnings]).toEqual([["get"], []]);
  return set.tools.get.cases.map(({ raw, respond }) => [
    raw.equals,
    ...[respond].flat().map(({ text }) => text),
  ]);
}
const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
const asked = (id, args) => ({
  role: "assistant",
  tool_calls: [{ id, function: { name: "get", arguments: args } }],
});
const toolResult = (id, content, more) => ({
  role: "user",
  content: [{ type: "tool_result", tool_use_id: id, content, ...more }],
});
const hello = { role: "user", content: "hello" };

describe("streams", () => {
  const piece = (index, args, id) => ({
    choices: [
      { index: 0, delta: { tool_calls: [{ index, id, function: { name: id && "get", arguments: args } }] } },
    ],
  });

  test("OpenAI chunks of calls in turn", () => {
    const pieces = [piece(0, "", "a"), piece(1, '{"n"', "b"), piece(0, '{"n":1}'), piece(1, ":2}", "b")];
    const later = [piece(0, '{"n":', "a"), piece(0, "3}"), result("a", "three")];
    expect(casesOf([...pieces, result("b", "two"), result("a", "one"), ...later])).toEqual([
      [{ n: 1 }, "one"],
      [{ n: 2 }, "two"],
      [{ n: 3 }, "three"],
    ]);
  });

  test("chunks, and then the message that they make up", () => {
    const log = [
      piece(0, '{"a":1,', "a"),
      piece(0, '"b":2}'),
      asked("a", '{"b": 2, "a": 1}'),
      result("a", "ok"),
    ];
    expect(casesOf(log)).toEqual([[{ a: 1, b: 2 }, "ok"]]);
  });

  test("a stream that was cut short is left out", () => {
    expect(imported([piece(0, '{"n', "a")]).warnings[0]).toBe('left out 1 call of "get" with no result');
  });

  test("Anthropic events, beside those of a provider's tool", () => {
    const start = (index, type, id) => ({
      type: "content_block_start",
      index,
      content_block: { type, id, name: "get", input: {} },
    });
    const delta = (index, json) => ({
      type: "content_block_delta",
      index,
      delta: { type: "input_json_delta", partial_json: json },
    });
    const events = [start(0, "server_tool_use", "s"), delta(0, '{"q":1}'), start(1, "tool_use", "a")];
    events.push(delta(1, '{"n"'), delta(1, ":1}"), start(2, "tool_use", "b"), delta(2, ""));
    expect(casesOf([...events, toolResult("a", "one"), toolResult("b", "none")])).toEqual([
      [{ n: 1 }, "one"],
      [{}, "none"],
    ]);
  });

  test("Responses events, or only the last of them", () => {
    const item = (args) => ({ type: "function_call", call_id: "a", name: "get", arguments: args });
    const completed = (args) => ({ type: "response.completed", response: { output: [item(args)] } });
    const output = (text) => ({ type: "function_call_output", call_id: "a", output: text });
    const events = [
      { type: "response.output_item.added", item: item("") },
      { type: "response.output_item.done", item: item('{"n":1}') },
    ];
    expect(
      casesOf([...events, completed('{"n":1}'), output("one"), completed("{}"), output("none")]),
    ).toEqual([
      [{ n: 1 }, "one"],
      [{}, "none"],
    ]);
  });

  test("the AI SDK's UI stream, with a preliminary result and an error", () => {
    const input = (id) => ({ type: "tool-input-available", toolCallId: id, toolName: "get", input: { id } });
    const { mocks } = imported([
      input("a"),
      { type: "tool-output-available", toolCallId: "a", output: "wait", preliminary: true },
      { type: "tool-output-available", toolCallId: "a", output: { done: true } },
      input("b"),
      { type: "tool-output-error", toolCallId: "b", errorText: "down" },
    ]);
    expect(mocks.call("get", { id: "a" }).response).toMatchObject({ body: '{"done":true}', format: "json" });
    expect(mocks.call("get", { id: "b" }).response).toMatchObject({ body: "down", isError: true });
  });
});

describe("a log of requests counts a call once", () => {
  test("when cache marks move and the system prompt changes", () => {
    const use = (id) => ({ role: "assistant", content: [{ type: "tool_use", id, name: "get", input: {} }] });
    const mark = { cache_control: { type: "ephemeral" } };
    const request = (time, ...more) => ({ messages: [{ role: "system", content: time }, hello, ...more] });
    const log = [
      request("09:00", use("a"), toolResult("a", [{ type: "text", text: "first" }], mark)),
      request("09:01", use("a"), toolResult("a", "first"), use("b"), toolResult("b", "second", mark)),
    ];
    expect(casesOf(log)).toEqual([[{}, "first", "second"]]);
  });

  test("when one is retried, or old messages are trimmed or summed up", () => {
    const turn = (n) => [asked(`call_0123456789abc${n}`, "{}"), result(`call_0123456789abc${n}`, `${n}`)];
    const summary = { role: "user", content: "So far: 1, 2." };
    const log = [
      [hello, ...turn(1)],
      [hello, ...turn(1)],
      [hello, ...turn(1), ...turn(2)],
      [hello, ...turn(2), ...turn(3)],
      [summary, ...turn(3), ...turn(4)],
      [...turn(4), ...turn(5)],
    ];
    expect(casesOf(log.map((messages) => ({ messages })))).toEqual([[{}, "1", "2", "3", "4", "5"]]);
  });

  test("when LangGraph streams each message in two modes", () => {
    const inBoth = (message) => [
      ["messages", [message, {}]],
      ["updates", { node: { messages: [message] } }],
    ];
    const turn = (id) => [
      ...inBoth({ type: "ai", content: "", tool_calls: [{ id, name: "get", args: {} }] }),
      ...inBoth({ type: "tool", content: id, tool_call_id: id }),
    ];
    expect(casesOf([...turn("a"), ...turn("b")])).toEqual([[{}, "a", "b"]]);
  });

  test("when Responses are logged between them", () => {
    const call = { type: "function_call", call_id: "a", name: "get", arguments: "{}" };
    const output = { type: "function_call_output", call_id: "a", output: "ok" };
    expect(casesOf([{ input: [hello] }, { output: [call] }, { input: [hello, call, output] }])).toEqual([
      [{}, "ok"],
    ]);
  });
});

test("every spelling of no arguments is one case, and an empty result is a result", () => {
  const turns = [
    ["", ""],
    ["{}", null],
    [" ", []],
    [null, "last"],
  ];
  expect(casesOf(turns.flatMap(([args, content]) => [asked("a", args), result("a", content)]))).toEqual([
    [{}, "", "", "", "last"],
  ]);
});

test("reordered keys are one case, at any depth", () => {
  const calls = chat(
    ["get", '{"a":1,"b":{"c":1,"d":2}}', "one"],
    ["get", '{"b":{"d":2.0,"c":1},"a":1}', "two"],
  );
  expect(casesOf(calls)).toEqual([[{ a: 1, b: { c: 1, d: 2 } }, "one", "two"]]);
});

test("Mastra's steps and messages give what its tools returned", () => {
  const outputs = {
    get: { type: "json", value: { sky: "rain" } },
    save: { type: "error-text", value: "full" },
  };
  const parts = (type) =>
    Object.entries(outputs).map(([toolName, output]) => ({
      type,
      toolCallId: toolName,
      toolName,
      input: {},
      ...(type === "tool-result" && { output }),
    }));
  const [calls, results] = [parts("tool-call"), parts("tool-result")];
  for (const log of [
    [{ stepType: "initial", finishReason: "tool-calls", content: [...calls, ...results] }],
    [
      { role: "assistant", content: calls },
      { role: "tool", content: results },
    ],
  ]) {
    const { mocks, body } = imported(log);
    expect([body("get"), mocks.call("save").response]).toMatchObject([
      '{"sky":"rain"}',
      { body: "full", isError: true },
    ]);
  }
});

test("results without ids go by tool_name", () => {
  const { body } = imported([
    { role: "assistant", tool_calls: ["get", "put"].map((name) => ({ function: { name, arguments: {} } })) },
    { role: "tool", tool_name: "put", content: "stored" },
    { role: "tool", tool_name: "get", content: "found" },
  ]);
  expect([body("get"), body("put")]).toEqual(["found", "stored"]);
});
