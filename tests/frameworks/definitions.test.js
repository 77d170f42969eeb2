import { tool as langChainTool } from "@langchain/core/tools";
import { tool as agentsTool, toolNamespace, webSearchTool } from "@openai/agents";
import { jsonSchema, tool as aiTool, zodSchema } from "ai";
import { createMocks, MockSetError, readToolDefinitions } from "toolmock";
import { mockTools } from "toolmock/ai";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { schema } from "./shared.js";

const about = { name: "weather", description: "The sky" };
const plain = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const ofAi = (inputSchema, more) => ({
  weather: aiTool({ ...about, inputSchema, execute: vi.fn(), ...more }),
});
const ofAgents = agentsTool({ ...about, parameters: z.object({ city: z.string() }), execute: vi.fn() });
const standard = Object.assign(() => {}, {
  "~standard": { vendor: "other", jsonSchema: { input: () => plain } },
});

test.each([
  ["AI SDK, in Zod", ofAi(schema)],
  ["AI SDK, with a transform", ofAi(schema.transform((input) => input.city))],
  ["AI SDK, with a date", ofAi(schema.extend({ on: z.coerce.date().optional() }))],
  ["AI SDK, in JSON Schema", ofAi(jsonSchema(plain))],
  ["AI SDK, lazy", ofAi(() => zodSchema(schema))],
  ["AI SDK, in another Standard Schema", ofAi(standard)],
  ["AI SDK, with no execute", ofAi(schema, { execute: undefined })],
  ["AI SDK, mocked", mockTools(createMocks([]), ofAi(schema))],
  ["LangChain, in Zod", [langChainTool(vi.fn(), { ...about, schema }), { type: "web_search" }]],
  ["LangChain, in JSON Schema", [langChainTool(vi.fn(), { ...about, schema: plain })]],
  ["OpenAI Agents", [ofAgents, webSearchTool()]],
])("the tools option reads what an agent has: %s", (_name, tools) => {
  expect(readToolDefinitions(tools)).toMatchObject([{ ...about, kind: "function" }]);
  const mocks = createMocks([], { tools, policy: {} });
  for (const args of [{ city: "Oslo" }, { city: 5 }, {}]) mocks.call("weather", args);
  expect(mocks.calls.map((call) => call.schema.valid)).toEqual([true, false, false]);
});

test("names, text input and output schemas are as the mocks meet them", () => {
  const spaced = toolNamespace({ name: "sky", description: "Above", tools: [ofAgents] });
  expect(readToolDefinitions(spaced)).toMatchObject([{ name: "sky.weather" }]);
  expect(readToolDefinitions([langChainTool(vi.fn(), about)])).toMatchObject([
    { inputSchema: { properties: { input: { type: "string" } } } },
  ]);
  expect(readToolDefinitions(ofAi(schema, { outputSchema: z.object({ sky: z.string() }) }))).toMatchObject([
    { outputSchema: { required: ["sky"] } },
  ]);
});

test.each([
  ["Zod 3", z3.object({ city: z3.string() }), "this zod schema cannot convert itself"],
  ["a promise", jsonSchema(Promise.resolve(plain)), "it is a promise"],
])("a schema that gives no JSON Schema is refused by name: %s", (_name, inputSchema, cause) => {
  const load = () => createMocks([], { tools: ofAi(inputSchema) });
  expect(load).toThrow(MockSetError);
  expect(load).toThrow(`The input schema of "weather" gives no JSON Schema: ${cause}`);
});
