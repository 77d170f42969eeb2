import { randomUUID } from "node:crypto";
import { GoogleGenAI } from "@google/genai";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { mockNetwork } from "toolmock/network";
import { serveMocks } from "toolmock/node";
import { describe, expect, test, vi } from "vitest";
import { signatureOf } from "../support/model-stand-in.js";
import { clients, description } from "./clients.js";
import { recordingOf, timesIn } from "./helpers.js";

const UUID = /[\da-f-]{36}/;
const policy = "You look after the orders of a shop, and you always check before you answer.";

function think({ system, prompt, results }) {
  const [id] = UUID.exec(prompt);
  if (results.length === 0) return { thinking: `I must look ${id} up.`, tool: "get_order", args: { id } };
  return {
    thinking: "Now I know.",
    text: `As of ${/\d{4}-\d\d-\d\d/.exec(system)}, order ${id} is lost. I am sorry 😞 about that.`,
  };
}

/** Each runs `agent` with the model's URL. */
const waysIn = {
  async mockNetwork(mocks, url, agent) {
    const network = mockNetwork(mocks);
    return agent(url).finally(() => network.close());
  },
  async mockFetch(mocks, url, agent) {
    vi.stubGlobal("fetch", mockFetch(mocks));
    return agent(url).finally(() => vi.unstubAllGlobals());
  },
  async serveMocks(mocks, _url, agent) {
    const server = await serveMocks(mocks);
    return agent(server.url).finally(() => server.close());
  },
  async mockHandler(mocks, url, agent) {
    const { setupServer } = await import("msw/node");
    const { mockHandler } = await import("toolmock/msw");
    const server = setupServer(mockHandler(mocks));
    server.listen();
    return agent(url).finally(() => server.close());
  },
};

async function setUp(client, stream, wayIn) {
  const recording = await recordingOf(think, { vary: ["date", "uuid"] });
  async function run(mode, { day, apiKey, rule = policy, id = randomUUID() }) {
    const mocks = createMocks();
    mocks.on("get_order", { id }).reply({ status: "lost in the post" });
    recording.open(mode, {}, mocks);
    const settings = { apiKey, stream, system: `Today is ${day}. ${rule}`, prompt: `Where is order ${id}?` };
    const agent = (url) => clients[client]({ ...settings, url, tool: mocks.fn("get_order") });
    const said = await waysIn[wayIn](mocks, recording.model.url, agent).catch((error) => error);
    return { mocks, id, said };
  }
  return { ...recording, run };
}

const cases = Object.keys(waysIn).flatMap((wayIn) =>
  Object.keys(clients).flatMap((client) => [false, true].map((stream) => ({ wayIn, client, stream }))),
);

describe.for(cases)("$client through $wayIn, streaming: $stream", ({ wayIn, client, stream }) => {
  test("records once, replays with this run's values, and explains a changed prompt", async () => {
    const { model, run, text } = await setUp(client, stream, wayIn);
    const realKey = "real-Key-8Hq2Lw9Zx4";
    const first = await run("missing", { day: "2027-01-01", apiKey: realKey });
    expect(first.said).toBe(`As of 2027-01-01, order ${first.id} is lost. I am sorry 😞 about that.`);
    expect(JSON.stringify(model.seen[1].headers)).toContain(realKey);
    // The chat API has no signatures, and the AI SDK names a stored response's reasoning by its id.
    const sendsSignature = !client.endsWith("chat") && client !== "AI SDK on OpenAI responses";
    expect(JSON.stringify(model.seen[1].body).includes(signatureOf("0001"))).toBe(sendsSignature);
    first.mocks.verify();
    await model.close();

    const file = text();
    for (const part of [policy, description, "Where is order", "lost in the post", "I am sorry"])
      expect(timesIn(file, part), part).toBe(1);
    expect(file).not.toMatch(/real-Key|__cf_bm|org-of-the-user|REDACTED/);

    const { said, id, mocks } = await run("none", { day: "2028-11-30", apiKey: "unused" });
    expect(said).toBe(`As of 2028-11-30, order ${id} is lost. I am sorry 😞 about that.`);
    mocks.verify({ requireCasesUsed: true });
    expect(mocks.calls.map(({ tool }) => tool)).toEqual(["get_order"]);
    expect(mocks.timeline().text).toMatch(/calls get_order +replayed\n.*\n.*"As of 2028-11-30.* replayed/);

    const changed = await run("none", { day: "2028-11-30", apiKey: "unused", rule: "Refund everything." });
    expect(changed.said.message).toContain("Refund everything.");
    expect(changed.mocks.timeline().events).toHaveLength(1);
    expect(() => changed.mocks.verify()).toThrow(
      /- recorded: .*You look after.*\n.*\+ sent: .*Refund everything/,
    );
    expect(text()).toBe(file);
  });
});

test("Google's chat, whose history has each chunk of a stream, replays a split value and stores no split key", async () => {
  const token = "ghp_A1b2C3d4E5f6G7h8I9j0K1l2";
  const { open, model, text } = await recordingOf(({ prompt }) => ({ thinking: prompt, text: prompt }), {
    vary: ["uuid"],
  });
  async function run(mode, prompt) {
    const { mocks } = open(mode);
    const said = await waysIn.mockFetch(mocks, model.url, async (baseUrl) => {
      const client = new GoogleGenAI({ apiKey: "unused", vertexai: false, httpOptions: { baseUrl } });
      const chat = client.chats.create({ model: "stand-in" });
      let words = "";
      for (const message of [prompt, "Again"])
        for await (const chunk of await chat.sendMessageStream({ message })) words += chunk.text ?? "";
      return words;
    });
    expect(said).toBe(prompt + prompt);
  }
  await run("missing", `Order ${randomUUID()} with ${token}`);
  expect(model.seen[1].body.contents.length).toBeGreaterThan(10);
  expect(text()).not.toMatch(/A1b|1b2|b2C|2C3/);
  await run("none", `Order ${randomUUID()} with ${token}`);
});
