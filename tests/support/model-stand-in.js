// A loopback server that speaks the APIs of OpenAI (chat and responses), Anthropic and Gemini, whole and streamed.
// @ts-nocheck -- A benchmark imports this file, and tests have no type annotations.

import { json } from "node:stream/consumers";
import { listen } from "./loopback.js";

const sse = (data, event) => `${event ? `event: ${event}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
const named = (events) => events.map((data) => sse(data, data.type));
const pieces = (text) => text.match(/[^]{1,4}/g) ?? [];
const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("");
const padding = (at) => "Zq7Lm3Xc9Vb1".slice(at % 11);

const chat = {
  read: ({ messages }) => ({
    system: textOf(messages.find(({ role }) => role === "system" || role === "developer")?.content),
    prompt: textOf(messages.findLast(({ role }) => role === "user")?.content),
    results: messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
  }),
  whole({ text, tool, args }, id) {
    const call = {
      id: `call_${id}`,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(args) },
    };
    const message = {
      role: "assistant",
      content: text ?? null,
      ...(tool && { tool_calls: [call] }),
      refusal: null,
    };
    return {
      id: `chatcmpl-${id}`,
      object: "chat.completion",
      created: 1798761600,
      model: "stand-in",
      choices: [{ index: 0, message, logprobs: null, finish_reason: tool ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: 80, completion_tokens: 20, total_tokens: 100 },
    };
  },
  stream(reply, id) {
    const { choices, usage, ...head } = { ...chat.whole(reply, id), object: "chat.completion.chunk" };
    const [call] = choices[0].message.tool_calls ?? [];
    const deltas = call
      ? [
          {
            role: "assistant",
            tool_calls: [{ index: 0, ...call, function: { name: reply.tool, arguments: "" } }],
          },
          ...pieces(call.function.arguments).map((part) => ({
            tool_calls: [{ index: 0, function: { arguments: part } }],
          })),
        ]
      : [{ role: "assistant", content: "" }, ...pieces(reply.text).map((content) => ({ content }))];
    const chunk = (delta, finish_reason, at) =>
      sse({
        ...head,
        choices: [{ index: 0, delta, logprobs: null, finish_reason }],
        obfuscation: padding(at),
      });
    return [
      ...deltas.map((delta, at) => chunk(delta, null, at)),
      chunk({}, choices[0].finish_reason, 0),
      sse({ ...head, choices: [], usage }),
      "data: [DONE]\n\n",
    ];
  },
};

const responses = {
  read({ instructions, input }) {
    const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
    const results = items.filter(({ type }) => type === "function_call_output").map(({ output }) => output);
    const { system, prompt } = chat.read({ messages: items });
    return { system: instructions ?? system, prompt, results };
  },
  // A response repeats its request's instructions and tools.
  whole({ text, tool, args }, id, { instructions = null, tools = [] }) {
    const item = tool
      ? {
          id: `fc_${id}`,
          type: "function_call",
          call_id: `call_${id}`,
          name: tool,
          arguments: JSON.stringify(args),
        }
      : {
          id: `msg_${id}`,
          type: "message",
          role: "assistant",
          content: [{ type: "output_text", text, annotations: [] }],
        };
    return {
      id: `resp_${id}`,
      object: "response",
      created_at: 1798761600,
      status: "completed",
      error: null,
      incomplete_details: null,
      instructions,
      model: "stand-in",
      output: [{ ...item, status: "completed" }],
      parallel_tool_calls: true,
      temperature: 1,
      tool_choice: "auto",
      tools,
      usage: { input_tokens: 80, output_tokens: 20, total_tokens: 100 },
    };
  },
  stream(reply, id, request) {
    const response = responses.whole(reply, id, request);
    const begun = { ...response, status: "in_progress", output: [], usage: null };
    const [item] = response.output;
    const at = { item_id: item.id, output_index: 0 };
    const inPart = { ...at, content_index: 0 };
    const inside = reply.tool
      ? [
          ...pieces(item.arguments).map((delta) => ({
            type: "response.function_call_arguments.delta",
            ...at,
            delta,
          })),
          {
            type: "response.function_call_arguments.done",
            ...at,
            name: item.name,
            arguments: item.arguments,
          },
        ]
      : [
          { type: "response.content_part.added", ...inPart, part: { ...item.content[0], text: "" } },
          ...pieces(reply.text).map((delta, index) => ({
            type: "response.output_text.delta",
            ...inPart,
            delta,
            logprobs: [],
            obfuscation: padding(index),
          })),
          { type: "response.output_text.done", ...inPart, text: reply.text, logprobs: [] },
          { type: "response.content_part.done", ...inPart, part: item.content[0] },
        ];
    const empty = { ...item, status: "in_progress", ...(reply.tool ? { arguments: "" } : { content: [] }) };
    const events = [
      { type: "response.created", response: begun },
      { type: "response.in_progress", response: begun },
      { type: "response.output_item.added", output_index: 0, item: empty },
      ...inside,
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response },
    ];
    return named(events.map((event, sequence_number) => ({ ...event, sequence_number })));
  },
};

const anthropic = {
  read({ system, messages }) {
    const blocks = messages.flatMap(({ content }) => content);
    const results = blocks.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content));
    return { system: textOf(system), prompt: textOf(messages[0].content), results };
  },
  whole: ({ text, tool, args }, id) => ({
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model: "stand-in",
    content: [
      tool ? { type: "tool_use", id: `toolu_${id}`, name: tool, input: args } : { type: "text", text },
    ],
    stop_reason: tool ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: 80, output_tokens: 20 },
  }),
  stream(reply, id) {
    const { content, stop_reason, ...message } = anthropic.whole(reply, id);
    const deltas = reply.tool
      ? pieces(JSON.stringify(reply.args)).map((partial_json) => ({ type: "input_json_delta", partial_json }))
      : pieces(reply.text).map((text) => ({ type: "text_delta", text }));
    const [first, ...rest] = deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta }));
    const empty = { ...content[0], ...(reply.tool ? { input: {} } : { text: "" }) };
    return named([
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      { type: "content_block_start", index: 0, content_block: empty },
      first,
      { type: "ping" },
      ...rest,
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 20 } },
      { type: "message_stop" },
    ]);
  },
};

const geminiChunk = (part, id, finishReason) => ({
  candidates: [{ content: { role: "model", parts: [part] }, finishReason, index: 0 }],
  usageMetadata: { promptTokenCount: 80, candidatesTokenCount: 20, totalTokenCount: 100 },
  modelVersion: "stand-in",
  responseId: id,
});

const gemini = {
  read: ({ systemInstruction, contents }) => ({
    system: textOf(systemInstruction?.parts),
    prompt: textOf(contents[0].parts),
    results: contents
      .flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => (functionResponse ? JSON.stringify(functionResponse.response) : [])),
  }),
  whole: ({ text, tool, args }, id) =>
    geminiChunk(tool ? { functionCall: { name: tool, args } } : { text }, id, "STOP"),
  stream(reply, id) {
    const chunks = reply.tool
      ? [gemini.whole(reply, id)]
      : pieces(reply.text).map((text, at, all) =>
          geminiChunk({ text }, id, at === all.length - 1 ? "STOP" : undefined),
        );
    return chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`);
  },
};

function apiAt(path) {
  if (path.includes("/chat/completions")) return chat;
  if (path.includes("/responses")) return responses;
  return path.includes("/messages") ? anthropic : gemini;
}

/**
 * `think({ system, prompt, results })` gives `{ text }` or `{ tool, args }`. With `status` and `body` it gives an
 * error instead, and with `send(response, chunks)` it writes the stream itself. `seen` lists the requests.
 */
export async function modelStandIn(think) {
  const seen = [];
  const server = await listen(async (request, response) => {
    const body = await json(request);
    const id = String(seen.push({ url: request.url, headers: request.headers, body })).padStart(4, "0");
    const api = apiAt(request.url);
    const reply = await think(api.read(body));
    const isStream = !reply.status && (body.stream || request.url.includes(":streamGenerateContent"));
    response.writeHead(reply.status ?? 200, {
      "content-type": isStream ? "text/event-stream" : "application/json",
      "set-cookie": "__cf_bm=Yk29dLq81ZsPw04Mv7Ta",
      "openai-organization": "org-of-the-user",
    });
    if (!isStream) return response.end(JSON.stringify(reply.body ?? api.whole(reply, id, body)));
    const chunks = api.stream(reply, id, body);
    if (reply.send) return reply.send(response, chunks);
    for (const chunk of chunks) response.write(chunk);
    response.end();
  });
  return { ...server, seen };
}
