// Stands in for the staging services, on loopback. It counts what reaches it.

import { once } from "node:events";
import { createServer } from "node:http";

export async function startStaging() {
  const reached = { connections: 0, requests: [] };
  const server = createServer((request, response) => {
    reached.requests.push(`${request.method} ${request.url}`);
    response.writeHead(200, { "content-type": "application/json", connection: "close" }).end('{"ok":true}');
  });
  server.on("connection", () => reached.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, reached, close: () => server.close() };
}
