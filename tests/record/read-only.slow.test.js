// What drift and the editor may call by themselves, and what they take for an answer.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { graphQlMayWrite } from "../../pkg/features/real/graphql.ts";
import { notAnAnswer } from "../../pkg/features/real/not-an-answer.ts";
import { folderWith, run } from "../support/cli.js";
import { service } from "../support/services.js";

describe("GraphQL", () => {
  const both = "query A { a }, mutation B { b }";
  const operations = [
    [{ query: "{ books { id } }" }, false],
    [{ query: 'query { find(text: "} mutation { x }") } # mutation { y }' }, false],
    [{ query: "query mutation { mutation }" }, false],
    [{ query: both, operationName: "A" }, false],
    [{ query: "mutation { drop }" }, true],
    [{ query: "\uFEFF,mutation Drop # why\n{ drop }" }, true],
    [{ query: "fragment F on T { a } mutation { ...F }" }, true],
    [{ query: "subscription { news }" }, true],
    [{ query: both }, true],
    [{ query: both, operationName: "B" }, true],
    [{ query: both, operationName: "C" }, true],
    [{ query: "mutation { drop(" }, true],
    [{ query: "query { a", operationName: "A" }, true],
    [{ extensions: '{"persistedQuery":{"sha256Hash":"ab"}}' }, true],
    [{ query: "red lamp" }, false],
    [{ query: "BRCA1 mutation" }, false],
    [{ id: "7" }, false],
  ];

  test.each(operations)("%j may write: %s, however it is sent", (fields, writes) => {
    const form = String(new URLSearchParams(fields));
    const requests = [
      { url: `/api?${form}` },
      { url: "/api", body: form },
      { url: "/api", body: JSON.stringify(fields) },
      { url: "/api", body: JSON.stringify([{ query: "{ a }" }, fields]) },
    ];
    expect(requests.map(graphQlMayWrite)).toEqual(requests.map(() => writes));
  });

  test.each([
    ["/graphql", "{ a }", false],
    ["/graphql", "mutation { a }", true],
    ["/graphql", '{"query":"{ a"}', true],
    ["/graphql", '{"documentId":"ab"}', true],
    ["/graphql", '{"query":{"kind":"Document"}}', true],
    ["/graphql?id=ab", "", true],
    ["/users/graphql", "{}", false],
    ["/api", '{"query":"mutation { a }","query":"{ a }"}', true],
    ["/api?query=mutation{a}", '{"query":"{ a }"}', true],
    ["/api?operationName=B", JSON.stringify({ query: both, operationName: "A" }), true],
    ["/graphql", JSON.stringify({ query: "{a".repeat(50_000) }), true],
  ])("%s with a body may write: case %#", (url, body, writes) => {
    expect(graphQlMayWrite({ url, body })).toBe(writes);
  });
});

describe("notAnAnswer", () => {
  const page = (html) => ({ text: `<!DOCTYPE html>${html}` });
  const json = (body) => ({ text: JSON.stringify(body), format: "json" });

  test.each([
    page("<form><input name=p type=password></form>"),
    page("<title>Sign in to your account</title>"),
    page("<title>Shop | Login</title>"),
    page('<meta http-equiv="refresh" content="0; url=https://id.example/login?next=/">'),
    { status: 302, headers: { Location: "https://id.example/oauth2/authorize?client=1" } },
    { base64: btoa("<h1>Log in \xe5</h1>"), headers: { "content-type": "text/html; charset=iso-8859-1" } },
  ])("%j is a sign-in page", (response) => expect(notAnAnswer(response)).toBe("a sign-in page"));

  test.each([
    json({ ok: false, error: "invalid_auth" }),
    json({ error: { code: 401, message: "No." } }),
    json({ error: "invalid_token", error_description: "Expired." }),
    json({ data: { user: null }, errors: [{ message: "No." }] }),
    json({ jsonrpc: "2.0", id: 1, error: { code: -32601 } }),
    json({ status: "error", message: "No." }),
    json({ code: 401, msg: "No." }),
    json({ errcode: 40001, errmsg: "No." }),
    { text: '<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>' },
    { text: "<s:Envelope><s:Body><s:Fault>No.</s:Fault></s:Body></s:Envelope>" },
    page("<title>503 Service Unavailable</title>"),
  ])("%j is an error body", (response) => expect(notAnAnswer(response)).toBe("an error body"));

  test.each([
    json({ orders: [], error: null }),
    json({ errors: [] }),
    json({ id: "job-1", status: "failed", error: "Out of disk." }),
    json({ data: { a: 1 }, errors: [{ message: "b is missing." }] }),
    json({ errcode: 0, errmsg: "ok" }),
    json({ status: "ok", code: 200 }),
    json({ text: "<input type=password>" }),
    json([{ error: "a line of a log" }]),
    page('<title>How to sign in</title><a href="/login">Log in</a>'),
    page("<title>Error handling in Rust</title>"),
    { text: "Sign in at the desk." },
    { status: 302, headers: { location: "/releases/4.2?from=/login" } },
  ])("%j is an answer", (response) => expect(notAnAnswer(response)).toBeUndefined());
});

describe("drift", () => {
  const recorded = (equals, respond, more) => ({
    raw: { equals },
    respond,
    recorded: { at: "2020-01-01T00:00:00Z" },
    ...more,
  });

  async function drift(tools, args = [], files = {}) {
    const cwd = folderWith({ "set.json": { name: "Recorded", tools }, ...files });
    const { status, stdout } = await run(["drift", "set.json", "--json", ...args], cwd);
    return {
      status,
      cases: JSON.parse(stdout).cases,
      tools: JSON.parse(readFileSync(join(cwd, "set.json"), "utf8")).tools,
    };
  }

  test("asks of each request and each redirect whether it only reads", async () => {
    const { url, requests } = await service((request) => {
      const location = new URL(request.url, "http://x").searchParams.get("to");
      return location ? { status: 302, headers: { location }, body: "" } : { body: {} };
    });
    const calls = [
      { to: "/v1/free" },
      { to: "/v1/leave" },
      { to: "/v1/kept" },
      { to: "/v1/gql?query=mutation{a}" },
      { query: "mutation { a }" },
    ];
    const tools = {
      go: { request: "GET https://api.example/go", cases: calls.map((args) => recorded(args, { json: {} })) },
      kept: { request: "GET https://api.example/kept", cases: [recorded({}, { json: {} })] },
      leave: { request: "GET https://api.example/leave" },
    };
    const scenario = {
      scenario: "Careful",
      policies: { kept: "block" },
      tools: [{ name: "leave", readOnly: false, parameters: { type: "object" } }],
    };
    const { cases } = await drift(tools, ["scenario.json", "--base-url", `${url}/v1`], {
      "scenario.json": scenario,
    });
    expect(cases.map(({ verdict }) => verdict)).toEqual([
      "same",
      "failed",
      "failed",
      "failed",
      "skipped",
      "skipped",
    ]);
    expect(requests.map((request) => request.url).filter((path) => !path.includes("to="))).toEqual([
      "/v1/free",
    ]);
  });

  test.each([
    ["a sign-in page", { headers: { "content-type": "text/html" }, body: "<h1>Sign in</h1>" }],
    ["an error body", { body: { ok: false, error: "invalid_auth" } }],
  ])("writes %s over an answer only when told to", async (what, answer) => {
    const { url } = await service(() => answer);
    const tools = { t: { request: `GET ${url}/a`, cases: [recorded({}, { text: "9 to 5" })] } };
    const kept = await drift(tools, ["--update"]);
    expect(kept).toMatchObject({
      status: 1,
      tools,
      cases: [{ verdict: "status", reason: expect.stringContaining(what) }],
    });
    const written = await drift(tools, ["--update", "--accept-errors"]);
    expect(written).toMatchObject({ status: 0, cases: [{ updated: true }] });
    expect((await drift(written.tools)).cases).toMatchObject([{ verdict: "same" }]);
  });

  test("refuses to update YAML before it calls anything", async () => {
    const { url, requests } = await service(() => ({ body: {} }));
    const tool = { request: `GET ${url}/a`, cases: [recorded({}, { json: {} })] };
    const cwd = folderWith({ "set.yaml": `name: Recorded\ntools:\n  t: ${JSON.stringify(tool)}\n` });
    expect(await run(["drift", "set.yaml", "--update"], cwd)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("only JSON files"),
    });
    expect(requests).toEqual([]);
    expect((await run(["drift", "set.yaml"], cwd)).status).toBe(0);
  });

  test("compares and updates bytes and events, and sends the headers that a case matches on", async () => {
    const { url } = await service(({ headers: { accept } }) => ({
      headers: { "content-type": accept },
      body: accept === "image/png" ? "\0b" : 'data: {"n":2}\n\n',
    }));
    const accepting = (value, respond) =>
      recorded({}, respond, { when: [{ arg: "$headers.accept", op: "is", value }] });
    const cases = [
      accepting("image/png", { base64: btoa("\0a") }),
      accepting("text/event-stream", { events: [{ data: { n: 1 }, delayMs: 30 }] }),
    ];
    const result = await drift({ t: { request: `GET ${url}/a`, cases } }, ["--update"]);
    expect(result.cases).toMatchObject([
      { verdict: "value" },
      { verdict: "value", changes: [{ path: "[0].data.n" }] },
    ]);
    expect(result.tools.t.cases.map(({ respond }) => respond)).toEqual([
      { base64: btoa("\0b") },
      { events: [{ data: { n: 2 }, delayMs: 30 }] },
    ]);
  });
});

test("drift repeats a case only if its conditions hold for what would be sent", async () => {
  const { url, requests } = await service(() => ({ body: "same" }));
  const conditions = [
    [{ arg: "$headers.x-shop", op: "isMissing" }],
    [{ arg: "$headers.x-shop", op: "is", value: "2" }],
    { "$headers.x-shop": "2" },
    [{ anyOf: [{ arg: "$query.page", op: "isPresent" }] }],
  ];
  const cases = conditions.map((when, n) => ({
    when,
    raw: { equals: { n: String(n) } },
    respond: { text: "same" },
    recorded: { at: "2030-01-05T10:00:00Z" },
  }));
  const set = { name: "Shop", tools: { list: { request: "GET /items", cases } } };
  const { stdout } = await run(
    ["drift", "set.json", "--base-url", `${url}/v1`],
    folderWith({ "set.json": set }),
  );
  expect(requests.map((request) => request.url)).toEqual(["/v1/items?n=0", "/v1/items?n=1"]);
  expect(stdout).toContain("list (2 cases): the case depends on a part of the request");
});
