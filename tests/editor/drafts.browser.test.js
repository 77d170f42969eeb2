// Suggest and the real calls, with a host that talks to loopback servers.

import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { callHttp } from "../../pkg/features/real/http.ts";
import { service as jsonService } from "../support/services.js";
import { clinicTools } from "./clinic.js";
import { eventually, setWith, useEditor } from "./support.js";

const openEditor = useEditor();

/** Gives each `[status, body]` in turn, and hangs after the last. */
const serve = (...answers) =>
  jsonService((_request, index) => {
    const [status, body = ""] = answers[index] ?? [];
    return status && { status, body, headers: { "set-cookie": "session=1" } };
  });

async function openWithModel(...answers) {
  const model = await serve(...answers);
  async function suggest({ prompt }) {
    const response = await fetch(model.url, { method: "POST", body: prompt });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response.text();
  }
  const editor = await openEditor({ host: { suggest } });
  await editor.openCase(1);
  return { editor, model };
}

async function openWithService(...answers) {
  const service = await serve(...answers);
  const real = ({ request, args }) => callHttp(request, args);
  const editor = await openEditor({
    tools: clinicTools(service.url),
    host: { realResponse: real, fetchSample: real },
  });
  await editor.openCase(1);
  return { editor, service };
}

const replyOf = async (editor) =>
  createMocks(await editor.text()).match("find_slots", { specialty: "cardiology", days: 1 }).response;

test("Suggest asks from the tool, conditions and label, and shows the draft before it is taken", async () => {
  const { editor, model } = await openWithModel([
    200,
    'Here:\n```json\n[{"id":"m1","at":"10:00","price":9.50}]\n```\nEnjoy',
  ]);
  await editor.press("Suggest");
  await eventually(editor.dialog.words).toContain("no problems");
  expect(await editor.dialog.field("Draft").innerText()).toContain('"id": "m1"');
  for (const fact of ["Lists free appointment slots", "days is between 1 and 14", "Cardiology soon"]) {
    expect(model.requests[0].body).toContain(fact);
  }
  expect(await editor.changes()).toEqual([]);
  await editor.dialog.press("Use this draft");
  expect((await replyOf(editor)).body).toBe('[{"id":"m1","at":"10:00","price":9.50}]');
  expect(await editor.focused()).toBe("Suggest");
});

test("a draft is checked: errors bar it, and a misfit with the schema is shown even in an unfinished case", async () => {
  const { editor } = await openWithModel(
    [500, ""],
    [200, "Sorry, no."],
    [200, JSON.stringify(["x".repeat(70_000)])],
    [200, '[{"id":7,"at":"x"}]'],
  );
  await editor.press("Add condition");
  await editor.press("Suggest");
  for (const refusal of ["status 500", "Not JSON", "65,536"]) {
    await eventually(editor.dialog.words).toContain(refusal);
    expect(await editor.dialog.button("Use this draft").isDisabled()).toBe(true);
    await editor.dialog.press("Try again");
  }
  await eventually(editor.dialog.words).toContain("schema");
  await editor.dialog.field("Draft").fill('[{"id":"7","at":"x"}]');
  await eventually(editor.dialog.words).toContain("no problems");
});

test("closing the dialog stops the request", async () => {
  const { editor, model } = await openWithModel();
  await editor.press("Suggest");
  await eventually(() => model.requests).toHaveLength(1);
  await editor.page.keyboard.press("Escape");
  await eventually(() => editor.page.evaluate(() => globalThis.lastSignal.aborted)).toBe(true);
  expect(await editor.changes()).toEqual([]);
});

test("with no model, the draft comes from the schema and is called that", async () => {
  const editor = await openEditor();
  await editor.openCase(1);
  expect(await editor.button("Suggest").count()).toBe(0);
  await editor.press("Draft from schema");
  expect(await editor.dialog.words()).toContain("comes from the tool's output schema");
  await editor.dialog.press("Use this draft");
  expect(JSON.parse((await replyOf(editor)).body)[0]).toMatchObject({
    id: expect.not.stringMatching(/^s1$/),
    at: expect.any(String),
  });
});

test("one real call fills the body, without credentials", async () => {
  const { editor, service } = await openWithService([
    201,
    '[{"id":"r1","at":"11:00","price":9007199254740993,"api_key":"hunter2hunter2"}]',
  ]);
  await editor.choose("Real tool", "Use a real response");
  expect(await editor.dialog.field(/^Arguments/).innerText()).toContain('"specialty": "cardiology"');
  await editor.dialog.field(/^Arguments/).fill('{"city":"Bern","days":2}');
  expect(service.requests).toEqual([]);
  await editor.dialog.press("Make the call");
  await editor.dialog.press("Use this response");
  expect(service.requests).toMatchObject([{ method: "GET", url: "/v1/Bern/slots?days=2" }]);
  expect(await replyOf(editor)).toMatchObject({
    status: 201,
    body: expect.stringContaining('"price":9007199254740993'),
  });
  expect(await editor.text()).not.toMatch(/hunter2|session=1/);
});

test("a token that a host's answer repeats is removed everywhere, and the places are named", async () => {
  const [token, session] = ["T0k3n9f8e7d6c5b4a", "S3ss10n5b4a39281706"];
  const text = JSON.stringify({ download: `https://a.example/${token}/a.pdf`, access_token: token, session });
  const realResponse = () => ({ text, format: "json", headers: { "set-cookie": `sid=${session}` } });
  const editor = await openEditor({ host: { realResponse } });
  await editor.openCase(1);
  await editor.choose("Real tool", "Use a real response");
  await editor.dialog.press("Make the call");
  await eventually(editor.dialog.words).toMatch(/removed from “download”.*“access_token”.*“session”/);
  await editor.dialog.press("Use this response");
  expect((await replyOf(editor)).body).toBe(text.replaceAll(token, "REDACTED").replace(session, "REDACTED"));
});

test("a sample keeps the shape of the answer and none of its data", async () => {
  const { editor } = await openWithService(
    [404, '{"error":"no city"}'],
    [200, '[{"id":"r1","at":"11:00"},{"id":"r2","at":null,"price":80}]'],
  );
  await editor.choose("Real tool", "Fetch a sample");
  await editor.dialog.press("Make the call");
  await eventually(editor.dialog.words).toMatch(/Nothing was imported.*404/);
  await editor.dialog.press("Make the call");
  await editor.dialog.press("Use this shape");
  expect((await replyOf(editor)).body).toBe('[{"id":"","at":"","price":0}]');
});

test("real calls are locked with the reason, and a locked item calls nothing", async () => {
  const calls = [];
  const host = { realResponse: (call) => calls.push(call), fetchSample: (call) => calls.push(call) };
  const set = setWith(
    Object.fromEntries(
      ["book", "send_text", "search_notes", "find_slots"].map((name) => [name, { otherwise: {} }]),
    ),
  );
  const editor = await openEditor({ set, host });
  const items = editor.page.getByRole("menuitem");
  async function reasons(name) {
    await editor.openTool(name);
    await editor.press("Real tool");
    const found = [];
    for (const item of await items.all()) {
      found.push((await item.isDisabled()) && (await item.locator("small").innerText()));
      if (found.at(-1)) await item.press("Enter");
    }
    await editor.page.keyboard.press("Escape");
    return found;
  }
  const risky = expect.stringContaining("could create real data");
  expect(await reasons("book")).toEqual([risky, risky]);
  expect(await reasons("send_text")).toEqual([risky, risky]);
  expect(await reasons("search_notes")).toEqual([risky, false]);
  expect(await reasons("find_slots")).toEqual([false, false]);
  await editor.element.evaluate((element) => (element.host = undefined));
  expect(await reasons("find_slots")).toEqual([
    expect.stringContaining("not set up"),
    expect.stringContaining("not set up"),
  ]);
  expect([calls, await editor.dialog.scope.count()]).toEqual([[], 0]);
});
