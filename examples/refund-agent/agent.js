// The agent as it ships. Nothing here knows about mocks.

import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

const ATTEMPTS = 3;

/** Calls the shop's API. Only a 429 is retried: after any other failure a refund may have been made. */
async function shop(path, init) {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`https://shop.example/v1${path}`, init);
    if (response.ok) return response.json();
    if (response.status !== 429 || attempt === ATTEMPTS)
      throw new Error(`The shop answered ${response.status}.`);
    const seconds = Number(response.headers.get("retry-after")) || 1;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

const tools = {
  get_order: tool({
    description: "Looks up an order.",
    inputSchema: z.object({ id: z.string() }),
    async execute({ id }, { abortSignal }) {
      const order = await shop(`/orders/${encodeURIComponent(id)}`, { signal: abortSignal });
      return { status: order.status, euros: order.total_cents / 100 };
    },
  }),
  refund: tool({
    description: "Refunds part or all of an order.",
    inputSchema: z.object({ id: z.string(), euros: z.number().positive() }),
    execute: ({ id, euros }, { abortSignal }) =>
      shop("/refunds", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ order: id, cents: Math.round(euros * 100) }),
        signal: abortSignal,
      }),
  }),
};

/** `settings` holds the model, and anything else that `generateText` takes. */
export function helpCustomer(prompt, settings) {
  const system = "You handle refunds for a shop. Look an order up before refunding it.";
  return generateText({ system, prompt, tools, stopWhen: stepCountIs(6), ...settings });
}
