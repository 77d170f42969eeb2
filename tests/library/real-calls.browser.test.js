// Suggest and the real-call buttons in both of our pages, against loopback servers.

import { describe, expect, onTestFinished, test, vi } from "vitest";
import { eventually, useBrowser } from "../support/www.js";
import { modelSaying, openService } from "../support/services.js";
import { button, choose, dialogOf, downloaded, field, project, save, setNamed, upload } from "./support.js";

const { open } = useBrowser();

const KEY = "sk-0123456789abcdef";
const mockCase = {
  label: "Ada's profile",
  when: [{ arg: "id", op: "is", value: "7" }],
  respond: { json: {} },
};
const setFor = (request) => setNamed("People", { person: { kind: "http", request, cases: [mockCase] } });

const hosts = {
  async "toolmock edit"(set, model, real) {
    vi.stubEnv("TOOLMOCK_SUGGEST_KEY", KEY);
    onTestFinished(() => vi.unstubAllEnvs());
    const { url } = await project({ "people.json": set }, [
      "--suggest-url",
      `${model.url}/v1`,
      "--suggest-model",
      "small",
      "--base-url",
      real.url,
    ]);
    return open(url);
  },
  async playground(set, model, real) {
    const page = await open("/playground/");
    await button(page, "Settings").click();
    const settings = { Endpoint: `${model.url}/v1`, Model: "small", "API key": KEY, "Base URL": real.url };
    for (const [name, value] of Object.entries(settings)) await field(page, name).fill(value);
    await button(page, "Save settings").click();
    await button(page, "Back to the library").click();
    await upload(page, "Import", { "people.json": set });
    return page;
  },
};

describe.each(Object.keys(hosts))("in %s", (name) => {
  async function start(request = "GET /people/{id}") {
    const model = await modelSaying('```json\n{"name": "Drafted"}\n```');
    const real = await openService(() => ({ body: '{"id": 9007199254740993, "name": "Ada"}' }));
    const page = await hosts[name](setFor(request), model, real);
    await button(page, "People").click();
    await button(page, "Real tool").waitFor();
    expect([model.calls(), real.calls()]).toEqual([[], []]);
    return { page, model, real };
  }

  async function savedText(page) {
    await save(page);
    const { bytes } = await downloaded(page, () => choose(page, "More for this set", "Export"));
    return bytes.toString().replaceAll(/\s/g, "");
  }

  test("Suggest asks the endpoint with the key, which stays out of the file", async () => {
    const { page, model } = await start();
    await button(page, "Suggest").click();
    await dialogOf(page).getByText("Drafted").first().waitFor();
    await button(page, "Use this draft").click();
    const text = await savedText(page);
    expect(text).toContain('"json":{"name":"Drafted"}');
    expect(text).not.toContain(KEY);
    expect(model.calls()).toMatchObject([
      {
        url: "/v1/chat/completions",
        headers: { authorization: `Bearer ${KEY}` },
        body: expect.stringContaining("Ada's profile"),
      },
    ]);
    // Only a browser names the page that it calls from.
    expect("origin" in model.calls()[0].headers).toBe(name === "playground");
  });

  test.each([
    ["Use a real response", "Use this response", '{"id":9007199254740993,"name":"Ada"}'],
    ["Fetch a sample", "Use this shape", '{"id":0,"name":""}'],
  ])("%s makes one GET, after a click", async (item, take, body) => {
    const { page, real } = await start();
    await choose(page, "Real tool", item);
    await button(page, "Make the call").waitFor();
    expect(real.calls()).toEqual([]);
    await button(page, "Make the call").click();
    await button(page, take).click();
    expect(await savedText(page)).toContain(`"json":${body}`);
    expect(real.calls()).toMatchObject([{ method: "GET", url: "/people/7" }]);
    expect(real.calls()[0].headers.authorization).toBeUndefined();
  });

  test("both are locked for a POST", async () => {
    const { page } = await start("POST /people/{id}");
    await button(page, "Real tool").click();
    await eventually(() => page.getByRole("menuitem", { name: "Locked", disabled: true }).count()).toBe(2);
  });
});
