// A loopback server that speaks the APIs of OpenAI (chat and responses), Anthropic and Gemini, whole and streamed.
// @ts-nocheck -- A benchmark imports this file, and tests have no type annotations.

import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { listen } from "./loopback.js";

const sse = (data, event) => `${event ? `event: ${event}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
const named = (events) => events.map((data) => sse(data, data.type));
/** Opaque text that a client must send back unchanged, like a provider's signature of the model's thinking. */
export const signatureOf = (id) => createHash("sha512").update(id).digest("base64");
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
  stream(reply, id, { stream_options }) {
    const hasUsage = stream_options?.include_usage;
    const { choices, usage, ...head } = { ...chat.whole(reply, id), object: "chat.completion.chunk" };
    const [call] = choices[0].message.tool_calls ?? [];
    const deltas = call
      ? [
          {
            role: "assistant",
            content: null,
            tool_calls: [{ index: 0, ...call, function: { name: reply.tool, arguments: "" } }],
            refusal: null,
          },
          ...pieces(call.function.arguments).map((part) => ({
            tool_calls: [{ index: 0, function: { arguments: part } }],
          })),
        ]
      : [
          { role: "assistant", content: "", refusal: null },
          ...pieces(reply.text).map((content) => ({ content })),
        ];
    const chunk = (delta, finish_reason, at) =>
      sse({
        ...head,
        choices: [{ index: 0, delta, logprobs: null, finish_reason }],
        ...(hasUsage && { usage: null }),
        obfuscation: padding(at),
      });
    return [
      ...deltas.map((delta, at) => chunk(delta, null, at)),
      chunk({}, choices[0].finish_reason, 0),
      ...(hasUsage ? [sse({ ...head, choices: [], usage, obfuscation: padding(1) })] : []),
      "data: [DONE]\n\n",
    ];
  },
};

function reasoningEvents(item) {
  const [part] = item.summary;
  const at = { item_id: item.id, output_index: 0, summary_index: 0 };
  return [
    { type: "response.output_item.added", output_index: 0, item: { ...item, summary: [] } },
    { type: "response.reasoning_summary_part.added", ...at, part: { ...part, text: "" } },
    ...pieces(part.text).map((delta) => ({ type: "response.reasoning_summary_text.delta", ...at, delta })),
    { type: "response.reasoning_summary_text.done", ...at, text: part.text },
    { type: "response.reasoning_summary_part.done", ...at, part },
    { type: "response.output_item.done", output_index: 0, item },
  ];
}

const responses = {
  read({ instructions, input }) {
    const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
    const results = items.filter(({ type }) => type === "function_call_output").map(({ output }) => output);
    const { system, prompt } = chat.read({ messages: items });
    return { system: instructions ?? system, prompt, results };
  },
  // A response repeats its request's instructions and tools.
  whole({ text, tool, args, thinking }, id, { instructions = null, tools = [] }) {
    const reasoning = {
      id: `rs_${id}`,
      type: "reasoning",
      encrypted_content: signatureOf(id),
      summary: [{ type: "summary_text", text: thinking }],
    };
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
          content: [{ type: "output_text", text, annotations: [], logprobs: [] }],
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
      metadata: {},
      output: [...(thinking ? [reasoning] : []), { ...item, status: "completed" }],
      parallel_tool_calls: true,
      temperature: 1,
      tool_choice: "auto",
      tools,
      top_p: 1,
      usage: {
        input_tokens: 80,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: 20,
        output_tokens_details: { reasoning_tokens: thinking ? 8 : 0 },
        total_tokens: 100,
      },
    };
  },
  stream(reply, id, request) {
    const response = responses.whole(reply, id, request);
    const begun = { ...response, status: "in_progress", output: [], usage: null };
    const item = response.output.at(-1);
    const output_index = response.output.length - 1;
    const at = { item_id: item.id, output_index };
    const inPart = { ...at, content_index: 0 };
    const inside = reply.tool
      ? [
          ...pieces(item.arguments).map((delta, index) => ({
            type: "response.function_call_arguments.delta",
            ...at,
            delta,
            obfuscation: padding(index),
          })),
          {
            type: "response.function_call_arguments.done",
            ...at,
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
      ...(reply.thinking ? reasoningEvents(response.output[0]) : []),
      { type: "response.output_item.added", output_index, item: empty },
      ...inside,
      { type: "response.output_item.done", output_index, item },
      { type: "response.completed", response },
    ];
    return named(events.map((event, sequence_number) => ({ ...event, sequence_number })));
  },
};

/** How a block of Anthropic's starts, and the deltas that fill it. */
function blockInPieces(block) {
  if (block.type === "text")
    return [{ ...block, text: "" }, pieces(block.text).map((text) => ({ type: "text_delta", text }))];
  if (block.type === "tool_use") {
    const parts = ["", ...pieces(JSON.stringify(block.input))];
    return [
      { ...block, input: {} },
      parts.map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ];
  }
  const deltas = pieces(block.thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
  return [
    { ...block, thinking: "", signature: "" },
    [...deltas, { type: "signature_delta", signature: block.signature }],
  ];
}

const anthropic = {
  read({ system, messages }) {
    const blocks = messages.flatMap(({ content }) => content);
    const results = blocks.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content));
    return { system: textOf(system), prompt: textOf(messages[0].content), results };
  },
  whole: ({ text, tool, args, thinking }, id) => ({
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model: "stand-in",
    content: [
      ...(thinking ? [{ type: "thinking", thinking, signature: signatureOf(id) }] : []),
      tool
        ? { type: "tool_use", id: `toolu_${id}`, name: tool, input: args, caller: { type: "direct" } }
        : { type: "text", text },
    ],
    stop_reason: tool ? "tool_use" : "end_turn",
    stop_sequence: null,
    stop_details: null,
    usage: {
      input_tokens: 80,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 2048,
      output_tokens: 20,
      service_tier: "standard",
    },
  }),
  stream(reply, id) {
    const { content, stop_reason, usage, ...message } = anthropic.whole(reply, id);
    const { service_tier: _, ...counts } = usage;
    const blocks = content
      .map(blockInPieces)
      .flatMap(([content_block, deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas
          .map((delta) => ({ type: "content_block_delta", index, delta }))
          .toSpliced(1, 0, { type: "ping" }),
        { type: "content_block_stop", index },
      ]);
    const begun = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    return named([
      { type: "message_start", message: begun },
      ...blocks,
      {
        type: "message_delta",
        delta: { stop_reason, stop_sequence: null, stop_details: null },
        usage: counts,
      },
      { type: "message_stop" },
    ]);
  },
};

const geminiChunk = (parts, id, finishReason, count = 20) => ({
  candidates: [{ content: { parts, role: "model" }, finishReason, index: 0 }],
  usageMetadata: {
    promptTokenCount: 80,
    candidatesTokenCount: count,
    totalTokenCount: 80 + count,
    promptTokensDetails: [{ modality: "TEXT", tokenCount: 80 }],
  },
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
  whole({ text, tool, args, thinking }, id) {
    const part = tool ? { functionCall: { name: tool, args } } : { text };
    const signed = [
      { text: thinking, thought: true },
      { ...part, thoughtSignature: signatureOf(id) },
    ];
    return geminiChunk(thinking ? signed : [part], id, "STOP");
  },
  stream(reply, id) {
    const { thoughtSignature, ...part } = gemini.whole(reply, id).candidates[0].content.parts.at(-1);
    const thoughts = pieces(reply.thinking ?? "").map((text) => ({ text, thought: true }));
    // A call carries its own signature. That of a text comes last, in a part with no words.
    const rest = reply.tool
      ? [{ ...part, thoughtSignature }, { text: "" }]
      : [...pieces(reply.text).map((text) => ({ text })), { text: "", thoughtSignature }];
    const chunks = [...thoughts, ...rest].map((one, at, all) =>
      geminiChunk([one], id, at === all.length - 1 ? "STOP" : undefined, at + 1),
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
 * `think({ system, prompt, results })` gives `{ text }` or `{ tool, args }`, with `thinking` if the model is to
 * think aloud first, which the chat API cannot. With `status` and `body` it gives an error
 * instead, and with `send(response, chunks)` it writes the stream itself. `seen` lists the requests.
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
