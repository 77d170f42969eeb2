import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";
import { buffer, text } from "node:stream/consumers";
import { createMocks } from "toolmock";
import { onTestFinished } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { cliPath } from "../support/cli.js";

/** Mocks with a tool for each route, named after it. A list is a sequence, and null has no answer. */
export function routes(responses, options) {
  const tool = ([request, respond]) => [request, { request, cases: respond ? [{ respond }] : [] }];
  return createMocks(
    { name: "Routes", tools: Object.fromEntries(Object.entries(responses).map(tool)) },
    options,
  );
}

/** A plain Node server that stands for a real service. `seen` lists its requests. */
export async function realServer(handle = (_request, response) => response.end("real")) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: await buffer(request) });
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

export function closedLater(server) {
  onTestFinished(() => server.close());
  return server;
}

/** What a promise rejects with. */
export const failureOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It did not fail, but gave ${JSON.stringify(value)}.`)),
    (error) => error,
  );

/** Runs a module in a process of its own, which is stopped well before a default `timeout` cap would end it. */
export function runScript(source) {
  const options = { cwd: root, encoding: "utf8", timeout: 20_000 };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--input-type=module", "-e", source],
    options,
  );
  return { status, stdout, stderr };
}

/** Starts a command that serves HTTP, and waits for its address. `stop` gives its exit code and standard error. */
export async function startCommand(args, cwd) {
  const child = spawn(process.execPath, [cliPath, ...args], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[status], stderr]) => ({
    status,
    stderr,
  }));
  const endedEarly = ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), endedEarly]);
  return { url, stop: (signal = "SIGTERM") => child.kill(signal) && ended };
}

/** A request with headers that fetch would not send as given. */
export async function rawRequest(url, options, body) {
  const [response] = await once(request(url, options).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
