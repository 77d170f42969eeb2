import { once } from "node:events";
import { createServer } from "node:http";

/**
 * Serves HTTP on a free loopback port. It imports no test runner, because the benchmarks use it too.
 * @param {import("node:http").RequestListener} handle
 */
export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
