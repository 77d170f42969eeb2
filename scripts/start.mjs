// The last step of `npm start`. On a terminal it offers to open the playground, and elsewhere it only prints a hint.

import { createInterface } from "node:readline/promises";

const later = "To build mock sets in a browser, run: npm run playground";

async function wantsPlayground() {
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env["CI"]) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise((resolve) => terminal.once("close", () => resolve("no")));
  const asked = terminal.question("Open the playground in a browser? [Y/n] ").catch(() => "no");
  const answer = await Promise.race([asked, closed]);
  terminal.close();
  return /^\s*(y(es)?)?\s*$/i.test(answer);
}

console.log();
if (await wantsPlayground()) {
  process.argv.splice(2, Infinity, "playground");
  await import(new URL("../dist/esm/cli.js", import.meta.url).href);
} else console.log(later);
