// The families of logs beyond OpenAI's, Anthropic's and the AI SDK's messages. The fixtures follow each one's schema.

import { AIMessage, AIMessageChunk, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { importTranscript } from "toolmock";
import { describe, expect, test } from "vitest";
import { toolmock } from "../support/cli.js";
import { chat, imported } from "./support.js";

/** Each tool's cases as `[arguments, responses]`. No call may have been left out. */
function casesOf(log) {
  const { set, warnings } = imported(log);
  expect(warnings).toEqual([]);
  const brief = ({ cases }) => cases.map(({ raw, respond }) => [raw.equals, respond]);
  return Object.fromEntries(Object.entries(set.tools).map(([name, tool]) => [name, brief(tool)]));
}
const lines = (values) => values.map((value) => JSON.stringify(value)).join("\n");

describe("Gemini and ADK", () => {
  const asks = (name, args, id) => ({ functionCall: { name, args, id } });
  const tells = (name, response, id) => ({ functionResponse: { name, response, id } });
  const contents = [
    { role: "user", parts: [{ text: "Tides?" }] },
    { role: "model", parts: [asks("tide", { port: "Hull" }), asks("moon"), asks("tide", { port: "Leith" })] },
    {
      role: "user",
      parts: [tells("moon", { error: "clouds" }), tells("tide", { m: 5 }), tells("tide", { m: 3 })],
    },
  ];
  const expected = {
    tide: [
      [{ port: "Hull" }, { json: { m: 5 } }],
      [{ port: "Leith" }, { json: { m: 3 } }],
    ],
    moon: [[{}, { json: { error: "clouds" }, isError: true }]],
  };

  test("calls without ids are paired by name and order", () => {
    expect(casesOf({ contents })).toEqual(expected);
  });

  test("they count once where a response and the next request both hold them", () => {
    const log = [
      { contents: contents.slice(0, 1) },
      { candidates: [{ content: contents[1] }] },
      { contents },
    ];
    expect(casesOf(lines(log))).toEqual(expected);
  });

  test("a session, with Python's nulls and a partial event", () => {
    const part = (fields) => ({ text: null, function_call: null, function_response: null, ...fields });
    const asked = {
      role: "model",
      parts: [part({ function_call: { id: "adk-1", name: "tide", args: {} } })],
    };
    const told = {
      role: "user",
      parts: [part({ function_response: { id: "adk-1", name: "tide", response: { m: 5 } } })],
    };
    const events = [
      {
        author: "pilot",
        partial: true,
        content: { ...asked, parts: [part({ function_call: { name: "tide" } })] },
      },
      { author: "pilot", partial: null, content: asked },
      { author: "pilot", content: told },
    ];
    expect(casesOf({ id: "s", app_name: "harbour", events })).toEqual({ tide: [[{}, { json: { m: 5 } }]] });
  });

  test("approvals, and the user's word on a long-running call, are not results", () => {
    const event = (author, part, more) => ({ author, content: { role: "user", parts: [part] }, ...more });
    const events = [
      event("pilot", asks("moor", { berth: 4 }, "1"), { finishReason: "STOP" }),
      event(
        "pilot",
        asks("adk_request_confirmation", { originalFunctionCall: { id: "1", name: "moor" } }, "2"),
      ),
      event("pilot", tells("moor", { error: "needs approval" }, "1"), {
        actions: { requestedToolConfirmations: { 1: {} } },
      }),
      event("user", tells("adk_request_confirmation", { confirmed: true }, "2")),
      event("pilot", tells("moor", { state: "waiting" }, "1")),
      event("user", tells("moor", { state: "moored" }, "1")),
    ];
    expect(casesOf({ events })).toEqual({ moor: [[{ berth: 4 }, { json: { state: "waiting" } }]] });
  });

  test("an eval set, with lists of uses or with events", () => {
    const evalCase = (eval_id, intermediate_data) => ({
      eval_id,
      conversation: [{ user_content: contents[0], intermediate_data }],
    });
    const listed = {
      tool_uses: [{ id: null, name: "wind", args: { port: "Hull" } }],
      tool_responses: [{ id: null, name: "wind", response: { knots: 9 } }],
    };
    const events = { invocation_events: contents.slice(1).map((content) => ({ author: "pilot", content })) };
    expect(casesOf({ eval_set_id: "e", eval_cases: [evalCase("a", listed), evalCase("b", events)] })).toEqual(
      {
        wind: [[{ port: "Hull" }, { json: { knots: 9 } }]],
        ...expected,
      },
    );
  });
});

test("Bedrock Converse, streamed and whole", () => {
  const piece = (input) => ({ contentBlockDelta: { contentBlockIndex: 1, delta: { toolUse: { input } } } });
  const use = (toolUseId, more) => ({
    toolUse: { toolUseId, name: "dock", input: { id: toolUseId }, ...more },
  });
  const result = (toolUseId, content, status) => ({ toolResult: { toolUseId, content, status } });
  const image = [{ text: "Here" }, { image: { format: "png", source: { bytes: "AQID" } } }];
  const log = [
    { messageStart: { role: "assistant" } },
    { contentBlockStart: { contentBlockIndex: 1, start: { toolUse: { toolUseId: "a", name: "dock" } } } },
    piece('{"id":'),
    piece('"a"}'),
    { messageStop: { stopReason: "tool_use" } },
    { role: "user", content: [result("a", [{ json: { free: true } }], "success")] },
    {
      role: "assistant",
      content: [use("b"), use("c"), use("own", { type: "server_tool_use" }), result("own", [])],
    },
    { role: "user", content: [result("c", image), result("b", [{ text: "Shut" }], "error")] },
  ];
  expect(casesOf(lines(log)).dock).toEqual([
    [{ id: "a" }, { json: { free: true } }],
    [{ id: "b" }, { text: "Shut", isError: true }],
    [{ id: "c" }, { json: image }],
  ]);
});

describe("OpenTelemetry", () => {
  const typed = (value) => (typeof value === "string" ? { stringValue: value } : value);
  const otlp = (second, attributes, more) => ({
    traceId: "ab",
    spanId: `0${second}`,
    name: "span",
    startTimeUnixNano: `190000000${second}000000000`,
    attributes: Object.entries(attributes).map(([key, value]) => ({ key, value: typed(value) })),
    ...more,
  });
  const batch = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  const run = (name, args, result) => ({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    ...(args && { "gen_ai.tool.call.arguments": args }),
    ...(result && { "gen_ai.tool.call.result": result }),
  });

  test("tool spans are taken in the order that they began, across batches", () => {
    const structured = { kvlistValue: { values: [{ key: "berth", value: { intValue: "4" } }] } };
    const log = [
      batch(otlp(2, run("poll", "{}", '"done"')), otlp(0, { "http.request.method": "GET" })),
      batch(
        otlp(1, run("poll", "{}", "wait")),
        otlp(3, run("moor", structured), { status: { code: 2, message: "Full" } }),
      ),
    ];
    expect(casesOf(lines(log))).toEqual({
      poll: [[{}, [{ text: "wait" }, { text: "done" }]]],
      moor: [[{ berth: 4 }, { text: "Full", isError: true }]],
    });
  });

  test("without tool spans, the model's messages are read", () => {
    const user = { role: "user", parts: [{ type: "text", content: "Tide?" }] };
    const asked = {
      role: "assistant",
      parts: [{ type: "tool_call", id: "1", name: "tide", arguments: { port: "Hull" } }],
    };
    const told = { role: "tool", parts: [{ type: "tool_call_response", id: "1", response: { m: 5 } }] };
    const turn = (second, input, output) =>
      otlp(second, {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": JSON.stringify(input),
        "gen_ai.output.messages": JSON.stringify(output),
      });
    expect(casesOf(batch(turn(2, [user, asked, told], []), turn(1, [user], [asked])))).toEqual({
      tide: [[{ port: "Hull" }, { json: { m: 5 } }]],
    });
  });

  test("OpenInference: a tool's arguments are those that the model sent, and a call that never ran is missed", () => {
    const span = (second, attributes) => ({
      name: "tide",
      context: { trace_id: "0xab", span_id: `0x${second}` },
      start_time: `2030-01-05T10:00:0${second}.000001Z`,
      attributes,
    });
    const asked = (index, id, name, args) => {
      const at = `llm.output_messages.0.message.tool_calls.${index}.tool_call`;
      return { [`${at}.id`]: id, [`${at}.function.name`]: name, [`${at}.function.arguments`]: args };
    };
    const output = JSON.stringify({ type: "tool", data: { content: "5 m", tool_call_id: "1" } });
    const { body, warnings } = imported([
      span(2, {
        openinference: { span: { kind: "TOOL" } },
        input: { value: "{'port': 'Hull'}" },
        output: { value: output },
      }),
      span(1, {
        "openinference.span.kind": "LLM",
        "llm.output_messages.0.message.role": "assistant",
        ...asked(0, "1", "tide", '{"port":"Hull"}'),
        ...asked(1, "2", "sink", "{}"),
      }),
    ]);
    expect(body("tide", { port: "Hull" })).toBe("5 m");
    expect(warnings).toEqual(['left out 1 call of "sink" with no result']);
  });

  test("ADK's spans, less the one that merges parallel calls", () => {
    const adk = (name, args) => ({
      ...run(name),
      "gcp.vertex.agent.tool_call_args": args,
      "gcp.vertex.agent.tool_response": '{"m":5}',
    });
    expect(
      casesOf(batch(otlp(1, adk("tide", '{"port":"Hull"}')), otlp(2, adk("(merged tools)", "N/A")))),
    ).toEqual({
      tide: [[{ port: "Hull" }, { json: { m: 5 } }]],
    });
  });

  test("the function response that OpenInference logs for ADK is taken for what it holds", () => {
    const logged = (output) => otlp(1, { ...run("tide", "{}"), "output.value": JSON.stringify(output) });
    expect(casesOf(batch(logged({ id: "adk-1", name: "tide", response: { m: 5 } })))).toEqual({
      tide: [[{}, { json: { m: 5 } }]],
    });
    const own = { name: "Hull", response: { m: 5 } };
    expect(casesOf(batch(logged(own)))).toEqual({ tide: [[{}, { json: own }]] });
  });

  test("Strands logs Bedrock's blocks, in attributes or in events", () => {
    const [args, blocks] = ['{"port":"Hull"}', '[{"text":"5 m"}]'];
    const events = [otlp(1, { role: "tool", content: args }), otlp(1, { message: blocks })].map(
      ({ attributes }) => ({ attributes }),
    );
    for (const span of [
      otlp(1, { ...run("tide", args, blocks), "gen_ai.provider.name": "strands-agents" }),
      otlp(1, { ...run("tide"), "gen_ai.system": "strands-agents" }, { events }),
    ]) {
      expect(casesOf(batch(span))).toEqual({ tide: [[{ port: "Hull" }, { text: "5 m" }]] });
    }
    expect(imported(batch(otlp(1, run("tide", args, blocks)))).body("tide", args)).toBe(blocks);
  });

  test("spans as the console exporter prints them: indented, one after another", () => {
    const spans = [otlp(1, run("poll", "{}", "wait")), otlp(2, run("poll", "{}", "done"))];
    const printed = spans.map((span) => `${JSON.stringify(span, null, 4)}\n`).join("");
    for (const text of [printed, printed.replaceAll("\n", "\r\n")]) {
      expect(casesOf(text)).toEqual({ poll: [[{}, [{ text: "wait" }, { text: "done" }]]] });
    }
    const next = printed.split("\n").length;
    expect(() => casesOf(`${printed}{\n    "name":`)).toThrow(
      `The value from line ${next} of the transcript`,
    );
  });

  test("a span without its content is no call with no arguments", () => {
    const { set, warnings } = imported(batch(otlp(1, run("tide"))));
    expect([set.tools, warnings[0]]).toEqual([{}, expect.stringContaining("turn on content capture")]);
  });
});

test("Langfuse observations, newest first, from its API and from exports", () => {
  const seen = (second, name, input, output, more) => ({
    id: `o${second}`,
    traceId: "t",
    type: "TOOL",
    startTime: `2030-01-05T10:00:0${second}Z`,
    name,
    input,
    output,
    ...more,
  });
  const message = { content: "5 m", type: "tool", tool_call_id: "c", artifact: null, status: "success" };
  const observations = [
    seen(5, "ai.toolCall", '{"n":1}', '"one"', {
      type: "SPAN",
      metadata: '{"attributes":{"ai.toolCall.name":"count"}}',
    }),
    seen(4, "tide", "{'port': 'Hull'}", message, { metadata: { inputs: { port: "Hull" } } }),
    seen(3, "moor", { args: [], kwargs: { berth: 4 } }, null, { level: "ERROR", statusMessage: "Full" }),
    seen(3, "execute_tool (merged)", "N/A", {}),
    seen(2, "execute_tool poll", {}, { state: "done" }),
    seen(1, "poll", "{}", '{"state":"wait"}'),
  ];
  expect(casesOf({ id: "t", output: chat(["poll", {}, "again"]), observations })).toEqual({
    poll: [[{}, [{ json: { state: "wait" } }, { json: { state: "done" } }]]],
    moor: [[{ berth: 4 }, { text: "Full", isError: true }]],
    tide: [[{ port: "Hull" }, { text: "5 m" }]],
    count: [[{ n: 1 }, { text: "one" }]],
  });
});

test("tau2-bench: only the agent's calls, and only those of the simulations", () => {
  const exchange = (name, requestor, content, error = false) => [
    { role: requestor, content: null, tool_calls: [{ id: "1", name, arguments: { line: 2 }, requestor }] },
    { id: "1", role: "tool", content, requestor, error },
  ];
  const tasks = [{ initial_state: { message_history: exchange("earlier", "assistant", "x") } }];
  const messages = [
    ...exchange("reboot_phone", "user", "ok"),
    ...exchange("get_bill", "assistant", null),
    ...exchange("pay", "assistant", "Error: declined", true),
  ];
  expect(casesOf({ tasks, simulations: [{ task_id: "0", messages }] })).toEqual({
    get_bill: [[{ line: 2 }, { text: "" }]],
    pay: [[{ line: 2 }, { text: "Error: declined", isError: true }]],
  });
});

describe("SWE-agent", () => {
  const turn = (action, more) => [
    { role: "assistant", action, tool_calls: chat(["bash", { command: action }])[0].tool_calls, ...more },
    { role: "tool", content: "OBSERVATION:\nwrapped", tool_call_ids: ["c0"], ...more },
  ];
  const trajectory = [{ action: "ls", observation: "a.py", query: turn("ls") }];

  test("a result is what the command printed, and demonstrations are passed over", () => {
    const history = [...turn("pwd", { is_demo: true }), ...turn("ls")];
    expect(casesOf({ trajectory, history })).toEqual({ bash: [[{ command: "ls" }, { text: "a.py" }]] });
  });

  test("without function calling, each action is a command", () => {
    const history = [{ role: "assistant", content: "```\nls\n```", action: "ls" }];
    expect(casesOf({ trajectory, history })).toEqual({ bash: [[{ command: "ls" }, { text: "a.py" }]] });
  });
});

test("results are tied to calls by a list of ids, or by order", () => {
  const asked = (...ids) => ({
    role: "assistant",
    tool_calls: ids.map((id) => ({ id, function: { name: "get", arguments: { id } } })),
  });
  const blocks = ["B", "A"].map((text) => ({ type: "text", text }));
  const { body } = imported([
    asked("a", "b"),
    { role: "tool", tool_call_ids: ["b", "a"], content: blocks },
    asked("c", "d"),
    { role: "tool", content: "C" },
    { role: "tool", content: "D" },
  ]);
  expect(["a", "b", "c", "d"].map((id) => body("get", { id }))).toEqual(["A", "B", "C", "D"]);
});

describe("LangChain", () => {
  const chunks = [
    { index: 0, id: "a", name: "tide", args: '{"po' },
    { index: 1, id: "b", name: "moon", args: "" },
    { index: 0, args: 'rt":"Hull"}' },
  ].map((piece) => new AIMessageChunk({ content: "", tool_call_chunks: [piece] }));
  const whole = chunks.reduce((all, chunk) => all.concat(chunk));
  const results = [
    new ToolMessage({ tool_call_id: "a", content: "5 m", artifact: { cm: 512 } }),
    new ToolMessage({ tool_call_id: "b", content: "full" }),
  ];
  const expected = {
    tide: [[{ port: "Hull" }, { json: { content: "5 m", artifact: { cm: 512 } } }]],
    moon: [[{}, { text: "full" }]],
  };

  test("streamed chunks are put together, and an artifact is kept", () => {
    expect(casesOf(lines([...chunks, ...results].map((message) => [message, { node: "agent" }])))).toEqual(
      expected,
    );
  });

  test("the events of a run hold each call once", () => {
    const event = (name, data) => ({ event: name, run_id: "r", data });
    const events = [
      ...chunks.map((chunk) => event("on_chat_model_stream", { chunk })),
      event("on_chat_model_end", { output: whole }),
      ...results.map((output) => event("on_tool_end", { output })),
      event("on_chain_end", { output: { messages: [whole, ...results] } }),
    ];
    expect(casesOf(events)).toEqual(expected);
  });

  test.each([whole, new AIMessage({ content: "", tool_calls: whole.tool_calls })])(
    "so do a graph's messages and updates together %#",
    (again) => expect(casesOf([...chunks, again, ...results, ...results])).toEqual(expected),
  );

  test("so do a graph's states, which repeat the messages", () => {
    const messages = [
      new HumanMessage("Tide?"),
      new AIMessage({ content: "", tool_calls: whole.tool_calls }),
      ...results,
    ];
    expect(casesOf([1, 2, 4].map((length) => ({ messages: messages.slice(0, length) })))).toEqual(expected);
  });
});

test("the Agents SDK's hosted MCP calls, named apart where servers share a name, and its images", () => {
  const hosted = (server_label, output) => ({
    type: "hosted_tool_call",
    name: "mcp_call",
    output,
    providerData: {
      type: "mcp_call",
      id: server_label,
      server_label,
      name: "find",
      arguments: "{}",
      error: null,
    },
  });
  const image = "data:image/png;base64,AQID";
  const history = [
    hosted("wiki", "a page"),
    hosted("mail", "a letter"),
    { type: "function_call", callId: "c", name: "chart", arguments: "{}" },
    { type: "function_call_result", callId: "c", name: "chart", output: [{ type: "input_image", image }] },
  ];
  expect(casesOf(history)).toEqual({
    "wiki.find": [[{}, { text: "a page" }]],
    "mail.find": [[{}, { text: "a letter" }]],
    chart: [[{}, { json: [{ type: "image", image }] }]],
  });
});

describe("a transcript that cannot be read", () => {
  const score = (transcript) =>
    toolmock(["eval", "t.json"], { files: { "t.json": [{ expected: [], transcript }] } });
  const said = { role: "assistant", content: "Done." };

  test.each([
    ["no message", { error: "crashed" }, "no message in a known form"],
    ["a file's name", "runs/1.json", "not a string"],
    [
      "calls under an unknown member",
      [{ ...said, toolInvocations: [{ toolName: "wipe" }] }],
      '"toolInvocations"',
    ],
    ["a call of an unknown type", [said, { type: "shell_call", action: {} }], '"shell_call"'],
    [
      "a result with no call",
      [said, { role: "tool", tool_call_id: "1", content: "wiped" }],
      "1 result with no call",
    ],
    [
      "an answer without its call",
      { choices: [{ finish_reason: "tool_calls", message: said }] },
      "stopped to call",
    ],
  ])("does not pass for no calls: %s", (_name, transcript, cause) => {
    expect(score(transcript)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });

  test("a run that made no call passes", () => {
    const searched = {
      role: "assistant",
      content: [{ type: "server_tool_use", name: "web_search" }],
      usage: { server_tool_use: { web_search_requests: 1 } },
    };
    const runs = [[], [{ ...said, tool_calls: [] }], searched, [new AIMessage("Done.")]];
    const files = { "t.json": runs.map((transcript) => ({ expected: [], transcript })) };
    expect(toolmock(["eval", "t.json"], { files })).toMatchObject({ status: 0, stderr: "" });
  });

  test.each([[{ model: "m", messages: [] }], [{ steps: [] }], [[[], []]]])(
    "%j is a run with nothing in it",
    (log) => {
      expect(imported(log).warnings).toEqual([expect.stringContaining("the set is empty")]);
    },
  );

  test("is an error for import too", () => {
    expect(() => importTranscript({ error: "crashed" })).toThrow("no message in a known form");
  });
});

test("eval reads tool definitions as YAML, and places a fault in them", () => {
  const trials = [{ expected: [{ tool: "moor" }], calls: [{ tool: "moor", args: { berth: "x" } }] }];
  const run = (yaml) =>
    toolmock(["eval", "t.json", "--tools", "t.yaml"], { files: { "t.json": trials, "t.yaml": yaml } });
  expect(
    run("- name: moor\n  parameters: { type: object, properties: { berth: { type: integer } } }\n").status,
  ).toBe(1);
  expect(run("- name: moor\n  parameters: 5\n").stderr).toMatch(/t\.yaml:2:/);
});
