// The real thing: a booking service that keeps its bookings and checks its keys.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const MAY_BOOK = new Map([
  ["Bearer agent-key", true],
  ["Bearer read-only-key", false],
]);

export async function startService() {
  const bookings = [];

  async function answer(request) {
    const mayBook = MAY_BOOK.get(request.headers.authorization);
    if (mayBook === undefined) return [401, { error: "unknown key" }];
    if (request.url !== "/bookings") return [404, { error: "not found" }];
    if (request.method === "GET") return [200, bookings];
    if (!mayBook) return [403, { error: "this key cannot book" }];
    const { slot, patient } = await json(request);
    bookings.push({ id: `b${bookings.length + 1}`, slot, patient });
    return [201, bookings.at(-1)];
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(() => [400, { error: "the body must be JSON" }]);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
