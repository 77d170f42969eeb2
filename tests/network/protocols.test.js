import { once } from "node:events";
import { createServer } from "node:http";
import http2 from "node:http2";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { createMocks } from "toolmock";
import { describe, expect, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { failureOf } from "../transports/support.js";
import { codeOf, lineServer, network, pem, standIn, started } from "./support.js";

const host = "127.0.0.1";

async function overHttp2(session) {
  session.on("error", () => {});
  try {
    return await text(session.request({ ":path": "/" }).end());
  } finally {
    session.destroy();
  }
}
const answerReal = (_request, response) => response.end("real");

/** For each protocol: a real server, a client's exchange with it, and what that gives. */
const protocols = {
  "one whose client speaks first, as Redis does": [
    () => lineServer(),
    ({ port }) => text(connect(port, host).end("*1\r\n$4\r\nPING\r\n")),
    "got *1\r\n$4\r\nPING\r\n",
  ],
  "one whose first word is an HTTP method": [
    () => lineServer(),
    ({ port }) => text(connect(port, host).end("GET key\r\n")),
    "got GET key\r\n",
  ],
  "one whose client waits to be connected, as Postgres does": [
    () => lineServer(),
    ({ port }) => {
      const socket = connect(port, host, () => socket.write("\0\0\0\x08"));
      return text(socket);
    },
    "got \0\0\0\x08",
  ],
  "one whose server speaks first, as SMTP does": [
    () => lineServer("220 "),
    ({ port }) => {
      const socket = connect({ port, host }).once("readable", () => socket.write("EHLO"));
      return text(socket);
    },
    "220 got EHLO",
  ],
  "one inside TLS": [
    () =>
      started(
        tls.createServer({ key: pem, cert: pem }, (socket) => socket.once("data", () => socket.end("real"))),
      ),
    ({ port }) => {
      const socket = tls.connect({ port, host, ca: pem }, () => socket.write("\x01"));
      return text(socket);
    },
    "real",
  ],
  "HTTP/2": [
    () => started(http2.createSecureServer({ key: pem, cert: pem }, answerReal)),
    ({ address }) => overHttp2(http2.connect(`https://${address}`, { ca: pem })),
    "real",
  ],
  "HTTP/2 without TLS": [
    () => started(http2.createServer(answerReal)),
    ({ address }) => overHttp2(http2.connect(`http://${address}`)),
    "real",
  ],
  "HTTP/2 on a socket of its own, as gRPC does": [
    () => started(http2.createServer(answerReal)),
    async ({ address, port }) => {
      const socket = connect(port, host);
      await once(socket, "connect");
      return overHttp2(http2.connect(`http://${address}`, { createConnection: () => socket }));
    },
    "real",
  ],
  WebSocket: [
    () => {
      const server = createServer();
      new WebSocketServer({ server }).on("connection", (socket) =>
        socket.on("message", (got) => socket.send(`got ${got}`)),
      );
      return started(server);
    },
    async ({ address }) => {
      const socket = new WebSocket(`ws://${address}`);
      await once(socket, "open");
      socket.send("hello");
      const [message] = await once(socket, "message");
      socket.close();
      return String(message);
    },
    "got hello",
  ],
};

describe.each(Object.entries(protocols))("a protocol that is %s", (_name, [start, exchange, answer]) => {
  test("is refused before it connects, with the entry that would allow it", async () => {
    const real = await start();
    const mocks = createMocks();
    network(mocks, { passThrough: [`http://${real.address}`] });
    const error = await failureOf(exchange(real));
    expect(codeOf(error)).toBe("blocked");
    expect(error.message).toContain(`passThrough: ["${real.address}"]`);
    expect(mocks.calls).toHaveLength(1);
    expect(() => mocks.verify()).toThrow(real.address);
    expect(real.connections()).toBe(0);
  });

  test.each(["address", "host"])("works when its %s is listed", async (kind) => {
    const real = await start();
    const mocks = createMocks();
    network(mocks, { passThrough: [kind === "host" ? host : real.address] });
    expect(await exchange(real)).toBe(answer);
    expect(mocks.calls).toEqual([]);
  });
});

test("a client that only tries whether a port is open fails verify()", async () => {
  const real = await lineServer();
  const mocks = createMocks();
  network(mocks);
  const socket = connect(real.port, host, () => socket.destroy());
  await vi.waitUntil(() => mocks.calls.length > 0);
  expect(() => mocks.verify()).toThrow(real.address);
  expect(real.connections()).toBe(0);
});

test("a request that is not HTTP after its first line fails, and is journalled once", async () => {
  const real = await standIn();
  const mocks = createMocks();
  network(mocks);
  const socket = connect(real.port, host);
  socket.write("GET / HTTP/1.1\r\nno header here\r\n\r\n");
  expect((await failureOf(text(socket))).message).toContain("could not be read as HTTP");
  expect(mocks.calls).toHaveLength(1);
});

test("a database connection that set-up code opened goes on working", async () => {
  const real = await lineServer();
  const socket = connect(real.port, host);
  await once(socket, "connect");
  network(createMocks());
  expect(await text(socket.end("PING"))).toBe("got PING");
});
