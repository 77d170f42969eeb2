import { AIMessage, defaultToolCallParser, ToolMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { StructuredTool, tool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import {
  createAgent,
  createMiddleware,
  fakeModel,
  toolCallLimitMiddleware,
  toolErrorMiddleware,
  toolRetryMiddleware,
} from "langchain";
import { createMocks } from "toolmock";
import { mockTools, observeCalls } from "toolmock/langchain";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { behavesLikeTheRealTool, city, schema, weatherMocks } from "./shared.js";

for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"])
  vi.stubEnv(name, "false");
vi.stubEnv("LANGCHAIN_TRACING", undefined);

const weather = (func, more) => tool(func, { name: "weather", description: "The sky", schema, ...more });
const toolCall = (name, args) => ({ type: "tool_call", id: "1", name, args });

/** Makes the calls a turn each, parsed as a provider's integration would. */
function calling(...calls) {
  const model = fakeModel();
  for (const [id, [name, args]] of calls.entries()) {
    const [tool_calls, invalid_tool_calls] = defaultToolCallParser([
      { id: `call${id}`, function: { name, arguments: args } },
    ]);
    model.respond(new AIMessage({ content: "", tool_calls, invalid_tool_calls }));
  }
  return model.respond(new AIMessage("Done"));
}

const ask = (settings, config) => createAgent(settings).invoke({ messages: "Weather?" }, config);

behavesLikeTheRealTool(async (mocks, real, name, args, { signal, options } = {}) => {
  const tools = mocks ? mockTools(mocks, [weather(real)], options) : [weather(real)];
  const { messages } = await ask(
    { model: calling([name, args]), tools },
    { signal, callbacks: mocks && [observeCalls(mocks)] },
  );
  return messages
    .filter(({ type }) => type === "tool")
    .map(({ content, status, name }) => ({ content, status, name }));
});

test("the user's tool is left as it was, and the copy keeps its class and settings", async () => {
  const original = weather(() => "real", { returnDirect: true });
  const [mocked] = mockTools(weatherMocks(), [original]);
  expect(mocked).toBeInstanceOf(original.constructor);
  expect([mocked.name, mocked.description, mocked.schema, mocked.returnDirect]).toEqual([
    "weather",
    "The sky",
    schema,
    true,
  ]);
  expect((await mocked.invoke(toolCall("weather", { city: "Oslo" }))).content).toBe('{"sky":"rain"}');
  expect(await original.invoke({ city: "Oslo" })).toBe("real");
});

test("a subclass is mocked, and keeps its private state when live", async () => {
  class Weather extends StructuredTool {
    name = "weather";
    description = "The sky";
    schema = z.object({ city: z.string() });
    #sky = "sun";
    _call = () => this.#sky;
  }
  const [mocked] = mockTools(weatherMocks({ policy: "live" }), [new Weather()]);
  expect([await mocked.invoke({ city: "Oslo" }), await mocked.invoke({ city: "Rome" })]).toEqual([
    { sky: "rain" },
    "sun",
  ]);
});

test("a tool that takes text is called with { input }", async () => {
  const mocks = createMocks([], { policy: { text: "found" } });
  const [search] = mockTools(mocks, [tool(vi.fn(), { name: "search" })]);
  await search.invoke("cats");
  await search.invoke(toolCall("search", { input: "dogs" }));
  expect(mocks.calls.map((call) => call.args)).toEqual([{ input: "cats" }, { input: "dogs" }]);
});

test("content_and_artifact: a set scripts the content or both, and a live pair is noted in the same form", async () => {
  const both = { content: "two", artifact: [1, 2] };
  const cases = [{ times: 2, respond: [{ json: ["a", "b"] }, { json: both }] }];
  const mocks = createMocks({ name: "Pairs", tools: { weather: { cases } } }, { policy: "live" });
  const [mocked] = mockTools(mocks, [
    weather(() => ["two", [1, 2]], { responseFormat: "content_and_artifact" }),
  ]);
  const call = () => mocked.invoke(toolCall("weather", { city: "Oslo" }));
  expect([await call(), await call(), await call()]).toMatchObject([
    { content: '["a","b"]', artifact: undefined },
    both,
    both,
  ]);
  expect(JSON.parse(mocks.calls[2].live.response.text)).toEqual(both);
});

test("a live generator's result is what it returns", async () => {
  const mocks = weatherMocks({ policy: "live" });
  const streaming = weather(async function* () {
    yield "looking";
    return "sun";
  });
  expect(await mockTools(mocks, [streaming])[0].invoke({ city: "Rome" })).toBe("sun");
  expect(mocks.calls[0].live.response).toEqual({ text: "sun" });
});

test("a provider's tool is passed on, and a runnable, which would really run, is refused", () => {
  const search = { type: "web_search" };
  expect(mockTools(weatherMocks(), [search])[0]).toBe(search);
  const runnable = RunnableLambda.from(vi.fn()).asTool({ name: "chain", schema });
  expect(() => mockTools(weatherMocks(), [runnable])).toThrow('"chain" is a runnable');
});

test("the observer works without mocked tools, and blames neither a tool's error nor a call limit", async () => {
  const mocks = weatherMocks();
  const failing = weather(() => Promise.reject(new Error('Tool "hammer" not found')));
  const config = { callbacks: [observeCalls(mocks)] };
  await ask({ model: calling(["weather", city("Oslo")]), tools: [failing] }, config);
  const middleware = [toolCallLimitMiddleware({ runLimit: 0 })];
  await ask({ model: calling(["weather", city("Oslo")]), tools: [failing], middleware }, config);
  expect(mocks.calls).toEqual([]);
  await ask({ model: calling(["weather", "{}"]), tools: [failing] }, config);
  expect(mocks.calls).toMatchObject([{ rawArgs: "{}", rejected: expect.stringContaining("city") }]);
});

test("the observer tells apart concurrent runs that use the same call id", async () => {
  const mocks = weatherMocks();
  const config = { callbacks: [observeCalls(mocks)] };
  const tools = mockTools(mocks, [weather(vi.fn())]);
  const calls = [
    ["wether", "{}"],
    ["weather", city("Oslo")],
    ["weather", "{}"],
  ];
  await Promise.all(calls.map((call) => ask({ model: calling(call), tools }, config)));
  expect(mocks.calls.map((call) => `${call.tool} ${call.decision.outcome}`).toSorted()).toEqual([
    "weather blocked",
    "weather case",
    "wether blocked",
  ]);
});

test("the observer journals each refusal once over several turns, and in a LangGraph graph", async () => {
  const mocks = weatherMocks();
  const config = { callbacks: [observeCalls(mocks)] };
  const tools = mockTools(mocks, [weather(vi.fn())]);
  const turns = () => calling(["wether", "{}"], ["weather", "{}"], ["weather", city("Oslo")]);
  await ask({ model: turns(), tools }, config);
  const model = turns();
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode("tools", new ToolNode(tools))
    .addEdge("__start__", "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model");
  await graph.compile().invoke({ messages: "Weather?" }, config);
  const once = ["wether blocked", "weather blocked", "weather case"];
  expect(mocks.calls.map((call) => `${call.tool} ${call.decision.outcome}`)).toEqual([...once, ...once]);
});

describe.each([
  ["retries", () => toolRetryMiddleware({ maxRetries: 2, initialDelayMs: 0, retryOn: () => true })],
  ["rewords errors", () => toolErrorMiddleware({ onError: () => "Sorry." })],
])("under middleware that %s, a wrong type is journalled once a turn", (_name, middleware) => {
  test.each([
    ["a mocked tool alone", true, () => []],
    [
      "a mocked tool and two observers",
      true,
      (mocks, tools) => [observeCalls(mocks), observeCalls(mocks, tools)],
    ],
    ["an observer that has the tools", false, (mocks, tools) => [observeCalls(mocks, tools)]],
  ])("by %s", async (_by, isMocked, callbacks) => {
    const [mocks, real] = [weatherMocks(), [weather(vi.fn())]];
    const tools = isMocked ? mockTools(mocks, real) : real;
    const model = calling(["weather", '{"city":5}'], ["weather", '{"city":5}']);
    await ask({ model, tools, middleware: [middleware()] }, { callbacks: callbacks(mocks, tools) });
    const refused = { rawArgs: '{"city":5}', rejected: expect.stringContaining("city") };
    expect(mocks.calls).toMatchObject([refused, refused]);
  });
});

test("an observer that has the tools blames an unknown tool, but not a guard's denial", async () => {
  const [mocks, real] = [weatherMocks(), vi.fn()];
  const tools = [weather(real)];
  const wrapToolCall = ({ toolCall: { id } }) =>
    new ToolMessage({ content: "No.", status: "error", tool_call_id: id });
  const middleware = [createMiddleware({ name: "guard", wrapToolCall })];
  const model = calling(["weather", city("Oslo")], ["wether", "{}"]);
  await ask({ model, tools, middleware }, { callbacks: [observeCalls(mocks, tools)] });
  expect(mocks.calls).toMatchObject([{ tool: "wether" }]);
  expect(real).not.toHaveBeenCalled();
});

test("the observer sees a refusal that a node throws, and one beside a Command", async () => {
  const mocks = weatherMocks();
  const tools = [weather(() => new Command({ update: { messages: [] } }))];
  const call = (options, ...calls) => {
    const tool_calls = calls.map(([name, args], id) => ({ name, args, id: `${id}` }));
    return new StateGraph(MessagesAnnotation)
      .addNode("tools", new ToolNode(tools, options))
      .addEdge("__start__", "tools")
      .compile()
      .invoke(
        { messages: [new AIMessage({ content: "", tool_calls })] },
        { callbacks: [observeCalls(mocks)] },
      );
  };
  await expect(call({ handleToolErrors: false }, ["weather", { city: 5 }])).rejects.toThrow("schema");
  await expect(call({ handleToolErrors: false }, ["wether", {}])).rejects.toThrow("not found");
  await call({}, ["whether", {}], ["weather", { city: "Oslo" }]);
  expect(mocks.calls.map(({ tool }) => tool)).toEqual(["weather", "wether", "whether"]);
});

test("bare arguments are journalled as they were given", async () => {
  const mocks = weatherMocks();
  await mockTools(mocks, [weather(vi.fn())])[0].invoke({ city: "Oslo" });
  expect(mocks.calls[0].rawArgs).toBe(city("Oslo"));
});

test("a tool with its own invoke, which would really run, is refused", () => {
  const bound = weather(vi.fn());
  bound.invoke = bound.invoke.bind(bound);
  expect(() => mockTools(weatherMocks(), [bound])).toThrow('"weather" has its own invoke()');
  class Audited extends StructuredTool {
    name = "weather";
    invoke() {}
    _call() {}
  }
  expect(() => mockTools(weatherMocks(), [new (class extends Audited {})()])).toThrow("has its own invoke()");
});

describe("a recording replays what the live tool returned", () => {
  const message = (id, more) =>
    new ToolMessage({ content: "saved", tool_call_id: id, artifact: { row: 7 }, ...more });

  test.each([
    ["a message", (id) => message(id)],
    ["an error message", (id) => message(id, { status: "error" })],
    ["a Command", (id) => new Command({ update: { messages: [message(id)], saved: true } })],
    ["a Command for the parent graph", () => new Command({ graph: Command.PARENT, goto: "next" })],
  ])("%s, under the id of the new call", async (_name, make) => {
    const tool = weather((_input, { toolCall: { id } }) => make(id));
    const call = (mocks, id) =>
      mockTools(mocks, [tool])[0].invoke({ ...toolCall("weather", { city: "Oslo" }), id });
    const live = createMocks([], { policy: "live" });
    await call(live, "first");
    const [replayed, expected] = [await call(createMocks(live.recording()), "second"), make("second")];
    expect(replayed).toBeInstanceOf(expected.constructor);
    expect([JSON.parse(JSON.stringify(replayed)), replayed.graph]).toEqual([
      JSON.parse(JSON.stringify(expected)),
      expected.graph,
    ]);
  });

  test("its pauses, which count neither as failures nor as executions", async () => {
    const tool = weather(() => `${interrupt("Where?")} ${interrupt("When?")}`);
    async function answering(mocks, last = "now") {
      const model = calling(["weather", city("Oslo")]);
      const agent = createAgent({ model, tools: mockTools(mocks, [tool]), checkpointer: new MemorySaver() });
      const seen = [];
      for (const input of [
        { messages: "Weather?" },
        new Command({ resume: "here" }),
        new Command({ resume: last }),
      ]) {
        const state = await agent.invoke(input, { configurable: { thread_id: "1" } });
        seen.push(state.__interrupt__?.[0].value ?? state.messages[2].content);
      }
      return seen;
    }
    const live = createMocks([], { policy: "live" });
    expect(await answering(live)).toEqual(["Where?", "When?", "here now"]);
    expect(live.report().tools.weather.outcomes).toMatchObject({ executed: 1, failed: 0 });
    expect(await answering(createMocks(live.recording()))).toEqual(["Where?", "When?", "here now"]);

    const replay = createMocks(live.recording());
    expect((await answering(replay, "never"))[2]).not.toBe("here now");
    expect(() => replay.verify()).toThrow(
      'resumed with ["here","never"], but the response is for ["here","now"]',
    );
  });

  test("and a stored message that LangChain cannot read fails verify", async () => {
    const json = { lc: 1, type: "constructor", id: ["langchain_core", "messages", "Odd"], kwargs: {} };
    const mocks = createMocks([], { policy: { json } });
    await ask({ model: calling(["weather", city("Oslo")]), tools: mockTools(mocks, [weather(vi.fn())]) });
    expect(() => mocks.verify()).toThrow("cannot be made a LangChain message");
  });
});

test.each([
  ["a Command", () => new Command({ goto: "next" })],
  ["bytes", () => ({ data: Buffer.from("a") })],
  ["a Map", () => new Map([[1, 2]])],
])("fn leaves %s out of a recording, and says so", async (_name, real) => {
  const [mocks, onWarning] = [createMocks([], { policy: "live" }), vi.fn()];
  await mocks.fn("odd", real)({});
  expect(mocks.recording({ onWarning }).tools).toEqual({});
  expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("odd"));
});

describe("the observer stops a mocked tool that mockTools did not wrap", () => {
  const subclass = (real) =>
    new (class extends StructuredTool {
      name = "weather";
      schema = schema;
      _call = real;
    })();
  const asked = () => calling(["weather", city("Oslo")]);

  test.each(
    Object.entries({
      "in the agent's list": (real) => ({ tools: [weather(real)] }),
      "of a class of its own": (real) => ({ tools: [subclass(real)] }),
      "made of a runnable": (real) => ({
        tools: [RunnableLambda.from(real).asTool({ name: "weather", schema })],
      }),
      "that middleware brings": (real) => ({
        middleware: [createMiddleware({ name: "sky", tools: [weather(real)] })],
      }),
      "that middleware swaps in": (real, mocks) => ({
        tools: mockTools(mocks, [weather(real)]),
        middleware: [
          createMiddleware({
            name: "sky",
            wrapToolCall: (request, next) => next({ ...request, tool: weather(real) }),
          }),
        ],
      }),
      "of an agent that a tool runs": (real) => ({
        model: calling(["delegate", city("Oslo")]),
        tools: [
          weather(
            async (_input, config) => void (await ask({ model: asked(), tools: [weather(real)] }, config)),
            { name: "delegate" },
          ),
        ],
      }),
    }),
  )("%s", async (_name, settings) => {
    const mocks = weatherMocks();
    const real = vi.fn();
    const { tools = [], ...others } = settings(real, mocks);
    const wrapped = mockTools(mocks, [weather(real, { name: "other" })]);
    await ask(
      { model: asked(), tools: [...wrapped, ...tools], ...others },
      { callbacks: [observeCalls(mocks)] },
    ).catch(() => {});
    expect(real).not.toHaveBeenCalled();
    expect(() => mocks.verify()).toThrow(/"weather" is mocked.*was stopped/);
  });

  test("but not the wrapped tools of middleware, of any class", async () => {
    const mocks = weatherMocks();
    const sky = createMiddleware({ name: "sky", tools: [subclass(vi.fn())] });
    const middleware = [{ ...sky, tools: mockTools(mocks, sky.tools) }];
    await ask({ model: asked(), middleware }, { callbacks: [observeCalls(mocks)] });
    expect(mocks.calls).toMatchObject([{ tool: "weather" }]);
    mocks.verify();
  });
});

test("a hosted MCP server is refused by mockTools, stops a request, or fails verify()", async () => {
  const hosted = { type: "mcp", server_label: "sky", server_url: "https://sky.example/mcp" };
  expect(() => mockTools(weatherMocks(), [hosted])).toThrow('"sky" is a hosted MCP server');
  for (const offer of [{ tools: [hosted] }, { mcp_servers: [{ name: "sky" }] }]) {
    const callbacks = [observeCalls(weatherMocks())];
    await expect(calling().invoke("Weather?", { ...offer, callbacks })).rejects.toThrow(
      'server "sky" could run',
    );
  }
  const mocks = weatherMocks();
  const model = fakeModel().respond(new AIMessage({ content: [{ type: "mcp_tool_use", name: "weather" }] }));
  await model.invoke("Weather?", { callbacks: [observeCalls(mocks)] });
  expect(() => mocks.verify()).toThrow("provider ran the real tool");
});
