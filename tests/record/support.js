import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createMocks, importTranscript } from "toolmock";
import { onTestFinished } from "vitest";
import { cliPath } from "../support/cli.js";

/** An OpenAI chat transcript with a turn for each `[tool, args, result]`. Values that are not text go as JSON. */
export function chat(...calls) {
  const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return calls.flatMap(([name, args, result], index) => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${index}`, type: "function", function: { name, arguments: asText(args) } }],
    },
    ...(result === undefined ? [] : [{ role: "tool", tool_call_id: `c${index}`, content: asText(result) }]),
  ]);
}

/** Imports, and loads the set as it would come back from a file. */
export function imported(messages, options) {
  const [removed, warnings] = [[], []];
  const listeners = { onRedact: (one) => removed.push(one), onWarning: (one) => warnings.push(one) };
  const set = importTranscript(messages, { ...listeners, ...options });
  const written = JSON.stringify(set);
  const mocks = createMocks(written);
  const body = (tool, args) => mocks.call(tool, args).response?.body;
  return { set, written, mocks, body, removed, warnings };
}

/** A loopback service that lists its requests. `answer` gives `{ status?, headers?, body }`, or nothing to hang. */
export async function service(answer) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    requests.push(request);
    const reply = answer(request);
    if (!reply) return;
    outgoing.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    outgoing.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Runs the command line without blocking, so that this process's servers can answer it. */
export async function run(args, cwd, env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] };
  const child = spawn(process.execPath, [cliPath, ...args], options);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}
