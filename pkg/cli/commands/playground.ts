import type { Command } from "commander";
import { printNote } from "../../base/terminal.js";
import { openBrowser } from "../../node/edit/open-browser.js";
import { servePlayground } from "../../node/edit/pages.js";
import { parsePort, serveUntilStopped } from "../serving.js";

/** The port is fixed because a browser keeps a page's storage by port. A new port would show an empty library. */
const DEFAULT_PORT = 4680;

export function addPlayground(program: Command): void {
  program
    .command("playground")
    .description("serve the playground, which keeps its sets in the browser")
    .option("--port <port>", "the port; each has a library of its own", parsePort, DEFAULT_PORT)
    .option("--no-open", "only print the address")
    .action(playground);
}

async function playground({ port, open }: { port: number; open: boolean }): Promise<void> {
  const server = await servePlayground(port);
  if (open) openBrowser(server.url);
  printNote("The playground is running. Press Ctrl+C to stop.");
  await serveUntilStopped(server);
}
