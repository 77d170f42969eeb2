// Recording and drift for bodies in XML or in parts.

import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.js";
import { service } from "../support/services.js";

const query = { type: "object", properties: { q: { type: "string" } }, xml: { name: "find" } };
const typed = (type, body) => ({ headers: { "content-type": type }, body });
const xml = (body) => typed("application/xml", body);
const parts = (boundary, q) =>
  typed(
    `multipart/mixed; boundary=${boundary}`,
    `--${boundary}\r\nContent-Type: application/json\r\n\r\n{"q":"${q}"}\r\n--${boundary}--\r\n`,
  );

function form(q) {
  const body = new FormData();
  body.set("q", q);
  return { body };
}

/** Records `inits` from a service that answers as `answer` says. */
async function recorded(content, inits, answer = () => "found") {
  const { url, requests } = await service((request) => ({ body: [answer(request)] }));
  const post = { operationId: "find", readOnly: true, requestBody: { content }, responses: {} };
  const tools = { openapi: "3.1.0", servers: [{ url }], paths: { "/find": { post } } };
  const send = (mocks, init) =>
    mockFetch(mocks)(`${url}/find`, { method: "POST", ...init }).then(
      ({ status }) => status,
      () => "blocked",
    );
  const [mocks, warnings] = [createMocks([], { tools, policy: "live" }), []];
  for (const init of inits) await send(mocks, init);
  const set = mocks.recording({ onWarning: (message) => warnings.push(message) });
  return { set, tools, requests, warnings, replay: (init) => send(createMocks(set, { tools }), init) };
}

test.each([
  [
    "application/xml",
    query,
    xml('<?xml version="1.0"?><find><q>a</q></find>'),
    xml("<find>\n <q>a</q>\n</find>"),
    xml("<find><q>b</q></find>"),
  ],
  ["multipart/mixed", { type: "array", items: query }, parts("x", "a"), parts("y", "a"), parts("x", "b")],
  ["multipart/form-data", query, form("a"), form("a"), form("b")],
])(
  "%s replays in any layout, and drift sends it again in that type",
  async (type, schema, first, same, other) => {
    const content = { ...(schema === query && { "application/json": { schema } }), [type]: { schema } };
    const { set, tools, requests, replay } = await recorded(content, [first]);
    expect([await replay(same), await replay(other)]).toEqual([200, "blocked"]);

    const cwd = folderWith({ "set.json": set, "api.json": tools });
    const { stdout } = await run(["drift", "set.json", "--tools", "api.json"], cwd);
    expect(stdout).toContain("1 unchanged");
    expect(requests[1].headers["content-type"].split(";")[0]).toBe(type);
    expect(await replay(typed(requests[1].headers["content-type"], requests[1].body))).toBe(200);
  },
);

test.each([
  (language) => `<find><q xml:lang="${language}">a</q></find>`,
  (language) => `<find><q xml:lang='${language}'>a</q></find>`,
  (language) => `<find q="${language}"><q>a</q></find>`,
  (language) => `<${language}><q>a</q></${language}>`,
])("XML that differs only in what its arguments lack is not made one case: %$", async (inLanguage) => {
  const content = { "application/xml": { schema: query } };
  const { warnings } = await recorded(content, ["en", "de"].map(inLanguage).map(xml), ({ body }) => body);
  expect(warnings).toEqual([expect.stringContaining("left out")]);
});

test("XML that differs only in its layout is one case, with each answer in turn", async () => {
  const bodies = ["<find><q>a</q></find>", '<?xml version="1.0"?>\n<find>\n <q>a</q>\n</find>\n'];
  const content = { "application/xml": { schema: query } };
  const { set, warnings } = await recorded(content, bodies.map(xml), ({ body }) => body);
  expect([warnings, set.tools.find.cases.map(({ respond }) => respond.length)]).toEqual([[], [2]]);
});

test("a multipart form that the first release noted as any form is sent as its document says", async () => {
  const { set, tools, requests } = await recorded({ "multipart/form-data": { schema: query } }, [form("a")]);
  set.tools.find.cases[0].meta = { request: { form: true } };
  await run(["drift", "set.json", "--tools", "api.json"], folderWith({ "set.json": set, "api.json": tools }));
  expect(requests[1].headers["content-type"]).toMatch(/^multipart\/form-data/);
});
