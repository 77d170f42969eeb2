// The same small agent on each provider's own client, and on the AI SDK. Each gives the model's last words.

import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
import OpenAI from "openai";

export const description = "Looks up one order of the shop by its id.";
const name = "get_order";
const parameters = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const model = "stand-in";

async function openAiChat({ url, apiKey, stream, system, prompt, tool }) {
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey }).chat;
  const messages = [
    { role: "system", content: system },
    { role: "user", content: prompt },
  ];
  for (;;) {
    const body = {
      model,
      messages,
      tools: [{ type: "function", function: { name, description, parameters } }],
    };
    const { choices } = await (stream
      ? completions.stream(body).finalChatCompletion()
      : completions.create(body));
    const [call] = choices[0].message.tool_calls ?? [];
    if (!call) return choices[0].message.content;
    const content = JSON.stringify(await tool(JSON.parse(call.function.arguments)));
    messages.push(choices[0].message, { role: "tool", tool_call_id: call.id, content });
  }
}

async function openAiResponses({ url, apiKey, stream, system, prompt, tool }) {
  const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey });
  const input = [{ role: "user", content: prompt }];
  for (;;) {
    const body = {
      model,
      instructions: system,
      input,
      tools: [{ type: "function", name, description, parameters }],
    };
    let streamed = "";
    const { output, output_text } = await (stream
      ? responses
          .stream(body)
          .on("response.output_text.delta", ({ delta }) => (streamed += delta))
          .finalResponse()
      : responses.create(body));
    const call = output.at(-1);
    if (call.type !== "function_call") return stream ? streamed : output_text;
    const result = JSON.stringify(await tool(JSON.parse(call.arguments)));
    input.push(...output, { type: "function_call_output", call_id: call.call_id, output: result });
  }
}

async function anthropic({ url, apiKey, stream, system, prompt, tool }) {
  const client = new Anthropic({ baseURL: url, apiKey });
  const messages = [{ role: "user", content: prompt }];
  for (;;) {
    const body = {
      model,
      max_tokens: 500,
      system,
      messages,
      tools: [{ name, description, input_schema: parameters }],
    };
    const { content } = await (stream
      ? client.messages.stream(body).finalMessage()
      : client.messages.create(body));
    const block = content.at(-1);
    if (block.type === "text") return block.text;
    const result = {
      type: "tool_result",
      tool_use_id: block.id,
      content: JSON.stringify(await tool(block.input)),
    };
    messages.push({ role: "assistant", content }, { role: "user", content: [result] });
  }
}

async function gemini({ url, apiKey, stream, system, prompt, tool }) {
  const { models } = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl: url } });
  const contents = [{ role: "user", parts: [{ text: prompt }] }];
  const tools = [{ functionDeclarations: [{ name, description, parametersJsonSchema: parameters }] }];
  for (;;) {
    const body = { model, contents, config: { systemInstruction: system, tools } };
    const parts = [];
    for await (const chunk of stream
      ? await models.generateContentStream(body)
      : [await models.generateContent(body)])
      parts.push(...chunk.candidates[0].content.parts);
    const call = parts.find((part) => part.functionCall)?.functionCall;
    if (!call) return parts.map(({ text, thought }) => (thought ? "" : text)).join("");
    const functionResponse = { name, response: await tool(call.args) };
    contents.push({ role: "model", parts }, { role: "user", parts: [{ functionResponse }] });
  }
}

function aiSdk(modelOf) {
  return async ({ url, apiKey, stream, system, prompt, tool }) => {
    const tools = {
      [name]: { description, inputSchema: jsonSchema(parameters), execute: (args) => tool(args) },
    };
    const settings = {
      model: modelOf({ baseURL: `${url}/v1`, apiKey }),
      maxOutputTokens: 500,
      system,
      prompt,
      tools,
      stopWhen: stepCountIs(20),
    };
    if (!stream) return (await generateText(settings)).text;
    let failure;
    const { text } = streamText({ ...settings, onError: ({ error }) => (failure = error) });
    const said = await text.then(undefined, (error) => (failure ??= error));
    if (failure) throw failure;
    return said;
  };
}

globalThis.AI_SDK_LOG_WARNINGS = false;

export const clients = {
  "openai chat": openAiChat,
  "openai responses": openAiResponses,
  anthropic,
  gemini,
  "AI SDK on OpenAI chat": aiSdk((settings) => createOpenAI(settings).chat(model)),
  "AI SDK on OpenAI responses": aiSdk((settings) => createOpenAI(settings).responses(model)),
  "AI SDK on Anthropic": aiSdk((settings) => createAnthropic(settings)(model)),
  "AI SDK on Gemini": aiSdk((settings) => createGoogleGenerativeAI(settings)(model)),
};
