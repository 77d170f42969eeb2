// Stand-ins for the real services that tests call. Each HTTP one is closed when its test ends.

import { once } from "node:events";
import { request } from "node:http";
import { buffer, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { listen } from "./loopback.js";

export function closedLater(server) {
  onTestFinished(() => server.close());
  return server;
}

/** A plain Node server, for a test that writes the response itself. `seen` lists its requests, with bodies as bytes. */
export async function realServer(handle = (_request, response) => response.end("real")) {
  const seen = [];
  const server = await listen(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const received = { method, url, headers, body: await buffer(incoming) };
    seen.push(received);
    handle(incoming, outgoing, received);
  });
  return { url: closedLater(server).url, seen };
}

/**
 * A JSON service. `answer(request, index)` gives `{ status?, headers?, body }`, or nothing to hang.
 * `requests` lists what it was asked, with bodies as text.
 */
export async function service(answer) {
  const requests = [];
  const { url } = await realServer((_incoming, outgoing, received) => {
    const asked = { ...received, body: String(received.body) };
    const reply = answer(asked, requests.push(asked) - 1);
    if (!reply) return;
    outgoing.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    outgoing.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  return { url, requests };
}

/** A loopback service that any page may call. `calls()` leaves out the browser's preflights. */
export async function openService(answer) {
  const headers = {
    "access-control-allow-origin": "*",
    "access-control-allow-headers": "authorization, content-type",
  };
  const { url, requests } = await service((request) => ({
    ...(request.method === "OPTIONS" ? { body: "" } : answer(request)),
    headers,
  }));
  return { url, calls: () => requests.filter(({ method }) => method !== "OPTIONS") };
}

/** An OpenAI-style chat endpoint that always gives this reply. */
export const modelSaying = (content) =>
  openService(() => ({ body: { choices: [{ message: { role: "assistant", content } }] } }));

/** The command that starts a real MCP server on stdio. The fixture lists its tools and settings. */
export const shopServer = [
  process.execPath,
  fileURLToPath(new URL("fixtures/shop-server.js", import.meta.url)),
];

/** A request with headers that fetch would not send as given. */
export async function rawRequest(url, options, body) {
  const [response] = await once(request(url, options).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
