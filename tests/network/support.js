// Every client here is pointed at a loopback stand-in, so a broken guard can reach nothing else.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import http, { request as namedRequest } from "node:http";
import https from "node:https";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { connect as connectSecurely } from "node:tls";
import axios from "axios";
import { mockNetwork } from "toolmock/network";
import * as undici from "undici";
import { onTestFinished } from "vitest";
import { closedLater } from "../support/services.js";

export const keptFetch = fetch;

export const network = (mocks, options) => closedLater(mockNetwork(mocks, options));

/** A key and a certificate for 127.0.0.1, in one text. */
export const pem = execFileSync(
  "openssl",
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -days 2 -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1".split(
    " ",
  ),
  { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] },
);

/** Starts any server on loopback until the test ends. `connections` counts those that it accepted. */
export async function started(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  return { port, address: `127.0.0.1:${port}`, connections: () => sockets.size };
}

/** An HTTP or HTTPS service. `seen` lists its requests as "METHOD path body". */
export async function standIn(scheme = "http", handle = (_request, response) => response.end("real")) {
  const seen = [];
  const listener = async (request, response) => {
    seen.push(`${request.method} ${request.url} ${await text(request)}`.trim());
    handle(request, response);
  };
  const server =
    scheme === "http" ? http.createServer(listener) : https.createServer({ key: pem, cert: pem }, listener);
  const running = await started(server);
  return { ...running, server, seen, url: `${scheme}://${running.address}` };
}

/** A proxy that tunnels, and that answers a whole URL by itself. `asked` lists what it was asked for. */
export async function proxyStandIn() {
  const proxy = await standIn("http", (_request, response) => response.end("from the proxy"));
  proxy.server.on("connect", (request, socket) => {
    proxy.seen.push(`CONNECT ${request.url}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    proxy.target.emit("connection", socket);
  });
  return proxy;
}

/** A server of some other protocol, which answers its first line. With a greeting it speaks first. */
export const lineServer = (greeting) =>
  started(
    createServer((socket) => {
      if (greeting) socket.write(greeting);
      socket.once("data", (line) => socket.end(`got ${line}`));
    }),
  );

export function nodeRequest(
  url,
  body,
  options = {},
  request = (url.startsWith("https") ? https : http).request,
) {
  return new Promise((resolve, reject) => {
    const onResponse = (response) => text(response).then(resolve, reject);
    request(url, { method: "POST", ca: pem, ...options }, onResponse)
      .on("error", reject)
      .end(body);
  });
}

const trusting = () => closedLater(new undici.Agent({ connect: { ca: pem } }));

/** Each posts a body, and gives the answer's text. */
export const clients = {
  async "the global fetch"(url, body) {
    // Only a call that names no dispatcher is answered without a socket.
    const trust = url.startsWith("https") && { dispatcher: trusting() };
    return (await fetch(url, { method: "POST", body, ...trust })).text();
  },
  "a fetch that was kept": async (url, body) =>
    (await keptFetch(url, { method: "POST", body, dispatcher: trusting() })).text(),
  "node:http": (url, body) => nodeRequest(url, body),
  "a named import of node:http": (url, body) =>
    nodeRequest(url, body, url.startsWith("https") ? { agent: new https.Agent() } : {}, namedRequest),
  undici: async (url, body) =>
    (await undici.request(url, { method: "POST", body, dispatcher: trusting() })).body.text(),
  async axios(url, body) {
    const asText = { transformRequest: [], transformResponse: [], headers: { "content-type": "text/plain" } };
    const httpsAgent = new https.Agent({ ca: pem });
    return (await axios.post(url, body, { ...asText, httpsAgent, proxy: false, validateStatus: null })).data;
  },
  async "a bare socket"(url, body) {
    const { protocol, host, port, pathname } = new URL(url);
    const options = { host: "127.0.0.1", port, ca: pem };
    const socket = protocol === "https:" ? connectSecurely(options) : connect(options);
    await once(socket, protocol === "https:" ? "secureConnect" : "connect");
    const head = `POST ${pathname} HTTP/1.1\r\nhost: ${host}\r\nconnection: close\r\n`;
    socket.write(`${head}content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    const [, answer] = (await text(socket)).split("\r\n\r\n");
    return answer.replace(/^[\da-f]+\r\n|\r\n0$/g, "");
  },
};

/** A client's error is its own, or has the socket's as its cause. */
export const codeOf = (error) => error.cause?.code ?? error.code;
