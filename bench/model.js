// The size of a recorded model's file, and the time to save, load and replay its turns. The model is a loopback stand-in.

import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { recordModel } from "toolmock/node";
import { modelStandIn } from "../tests/support/model-stand-in.js";
import { printRatios } from "./support/measure.js";

/** @type {(count: number, seed: string) => string} */
const words = (count, seed) => Array.from({ length: count }, (_, at) => `${seed}${at}`).join(" ");
const SYSTEM = `Today is 2027-01-01. ${words(700, "rule")}`;
const TOOLS = Array.from({ length: 14 }, (_, at) => ({
  type: "function",
  function: {
    name: `tool_${at}`,
    description: words(40, `t${at}w`),
    parameters: { type: "object", properties: { id: { type: "string", description: words(20, `p${at}w`) } } },
  },
}));

/** @type {(bytes: number) => string} */
const kilobytes = (bytes) => `${Math.round(bytes / 1000).toLocaleString("en")} KB`;

export default async function model() {
  let answers = 0;
  const standIn = await modelStandIn(() => ({ text: words(50, `a${answers++}w`) }));
  const folder = mkdtempSync(join(tmpdir(), "toolmock-bench-"));

  /**
   * Gives a function that sends one request, and tells its bytes on the wire and its nanoseconds.
   * @param {string} mode
   * @param {string} name
   */
  function client(mode, name) {
    process.env.TOOLMOCK_RECORD = mode;
    const mocks = createMocks();
    recordModel(mocks, standIn.url, { file: join(folder, name), vary: ["date"] });
    const fetch = mockFetch(mocks);
    return async (/** @type {object[]} */ messages, stream = false) => {
      const body = JSON.stringify({ model: "m", stream, tools: TOOLS, messages });
      const start = performance.now();
      const response = await fetch(`${standIn.url}/v1/chat/completions`, { method: "POST", body });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      return { text, bytes: body.length + text.length, time: (performance.now() - start) * 1e6 };
    };
  }

  /** @type {(ask: ReturnType<typeof client>, steps: number, stream: boolean) => Promise<{ bytes: number, time: number }[]>} */
  async function converse(ask, steps, stream) {
    const messages = [{ role: "system", content: SYSTEM }];
    const turns = [];
    for (let step = 0; step < steps; step++) {
      messages.push({ role: "user", content: words(50, `r${step}w`) });
      const turn = await ask(messages, stream);
      const content = Array.from(turn.text.matchAll(/"content":"(.*?)"/g), ([, piece]) => piece).join("");
      messages.push({ role: "assistant", content });
      turns.push(turn);
    }
    return turns;
  }

  /** @type {(turns: { time: number }[]) => number} */
  const best = (turns) => Math.min(...turns.map(({ time }) => time));

  for (const [steps, stream] of /** @type {const} */ ([
    [8, false],
    [8, true],
    [200, false],
  ])) {
    const name = `${steps}-${stream}.json`;
    const recorded = await converse(client("missing", name), steps, stream);
    const replayed = await converse(client("none", name), steps, stream);
    const sent = recorded.reduce((sum, { bytes }) => sum + bytes, 0);
    const sizes = `${kilobytes(statSync(join(folder, name)).size)} in the file, ${kilobytes(sent)} on the wire`;
    printRatios(`${steps} steps${stream ? ", streamed" : ""}: ${sizes}. One of the last turns:`, {
      recorded: best(recorded.slice(-5)),
      replayed: best(replayed.slice(-5)),
    });
  }

  /** @type {(at: number) => object[]} */
  const question = (at) => [
    { role: "system", content: SYSTEM },
    { role: "user", content: `Question ${at}` },
  ];
  const askSmall = client("missing", "small.json");
  const askLarge = client("missing", "large.json");
  for (let at = 0; at < 1000; at++) await askLarge(question(at));
  const small = [];
  const large = [];
  for (let at = 1000; at < 1030; at++) {
    small.push(await askSmall(question(at)));
    large.push(await askLarge(question(at)));
  }
  printRatios("Recording one more turn", {
    "into a new file": best(small),
    "after 1,000 turns": best(large),
  });

  /** @type {(name: string) => number} */
  function loadTime(name) {
    const start = performance.now();
    client("none", name);
    return (performance.now() - start) * 1e6;
  }
  const largeSize = kilobytes(statSync(join(folder, "large.json")).size);
  printRatios("Loading", {
    "30 turns": loadTime("small.json"),
    [`1,030 turns, ${largeSize}`]: loadTime("large.json"),
  });
  rmSync(folder, { recursive: true });
  await standIn.close();
}
