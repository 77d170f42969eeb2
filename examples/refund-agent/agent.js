// The agent as it ships. Nothing here knows about mocks.

import OpenAI from "openai";

const MAX_STEPS = 8;

// A replayed model needs no key, but the client refuses to start without one.
const openai = new OpenAI({ apiKey: process.env.OPENAI_API_KEY ?? "none" });

/** Calls the shop's API. A failure is told to the model, which decides what to do next. */
async function shop(path, init) {
  try {
    const response = await fetch(`https://shop.example/v1${path}`, init);
    return response.ok ? await response.json() : { error: `The shop answered ${response.status}.` };
  } catch {
    return { error: "The shop's answer did not arrive." };
  }
}

const tools = {
  get_order: {
    description: "Looks up an order.",
    properties: { id: { type: "string" } },
    async run({ id }) {
      const order = await shop(`/orders/${encodeURIComponent(id)}`);
      return order.error ? order : { status: order.status, euros: order.total_cents / 100 };
    },
  },
  refund: {
    description: "Refunds part or all of an order.",
    properties: { id: { type: "string" }, euros: { type: "number" } },
    run: ({ id, euros }) =>
      shop("/refunds", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ order: id, cents: Math.round(euros * 100) }),
      }),
  },
};

const definitions = Object.entries(tools).map(([name, { description, properties }]) => ({
  type: "function",
  function: {
    name,
    description,
    parameters: { type: "object", properties, required: Object.keys(properties) },
  },
}));

/** Gives what the agent says to the customer. */
export async function helpCustomer(request) {
  const today = new Date().toISOString().slice(0, 10);
  const messages = [
    {
      role: "system",
      content: `You handle refunds for a shop. Today is ${today}. Look an order up before each try at a refund.`,
    },
    { role: "user", content: request },
  ];
  for (let step = 0; step < MAX_STEPS; step++) {
    const { choices } = await openai.chat.completions.create({
      model: "gpt-4.1",
      messages,
      tools: definitions,
    });
    const { message } = choices[0];
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      const result = await tools[call.name].run(JSON.parse(call.arguments));
      messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
    }
  }
  return "A colleague will get back to you.";
}
