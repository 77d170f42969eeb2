// A policy under a misspelled name holds nothing back, so the tool that it meant may go live.

import { join } from "node:path";
import { createMocks } from "toolmock";
import { loadJournal } from "toolmock/node";
import { expect, test } from "vitest";
import { folderWith, startCommand } from "../support/cli.js";
import { realServer } from "../support/services.js";

async function afterCalling(tools, policies, sets = []) {
  const mocks = createMocks(sets, { policy: "live", policies });
  for (const tool of tools)
    await mocks
      .fn(
        tool,
        async () => "real",
      )({})
      .catch(() => {});
  return mocks;
}

test.each([
  ["send_emial", "block"],
  ["sendEmail", "block"],
  ["Send_Email", { text: "sent" }],
])("%s fails verify() once send_email has gone live", async (key, policy) => {
  const mocks = await afterCalling(["send_email"], { [key]: policy });
  expect(() => mocks.verify()).toThrow(`"send_email" went live, and "policies" has "${key}"`);
});

test("a real tool that threw went live all the same", async () => {
  const mocks = createMocks([], { policy: "live", policies: { send_emial: "block" } });
  await expect(mocks.fn("send_email", () => Promise.reject(new Error("bounced")))({})).rejects.toThrow(
    "bounced",
  );
  expect(() => mocks.verify()).toThrow('"policies" has "send_emial"');
});

test("a fork answers for the policies that it inherits", async () => {
  const fork = createMocks([], { policy: "live", policies: { send_emial: "block" } }).fork();
  await fork.fn("send_email", async () => "real")({});
  expect(() => fork.verify()).toThrow('"policies" has "send_emial"');
});

const plural = { name: "Mail", tools: { send_emails: { otherwise: { text: "sent" } } } };

test.each([
  ["is like no tool that went live", ["search"], { send_emial: "block" }],
  ["holds nothing back", ["send_email"], { send_emial: "live" }],
  ["stands beside the live tool's own", ["send_email"], { send_emails: "block", send_email: "live" }],
  ["names a tool that was called", ["send_email", "send_emails"], { send_emails: { text: "sent" } }],
  ["names a tool of a set", ["send_email"], { send_emails: "block" }, plural],
])("a policy that %s passes", async (_why, tools, policies, sets) => {
  expect((await afterCalling(tools, policies, sets)).verify()).toBeUndefined();
});

test("a server's journal file fails too", async () => {
  const real = await realServer();
  const set = { name: "Mail", tools: { send_email: { request: `POST ${real.url}/send`, cases: [] } } };
  const scenario = { scenario: "Mail", sets: [set], policy: "live", policies: { send_emial: "block" } };
  const folder = folderWith({ "scenario.json": scenario });
  const { url } = await startCommand(["serve", "scenario.json", "--journal", "calls.jsonl"], folder);
  expect(await (await fetch(`${url}/send`, { method: "POST" })).text()).toBe("real");
  expect(() => loadJournal(join(folder, "calls.jsonl")).verify()).toThrow('"policies" has "send_emial"');
});
