// A request goes to a real service only if the policy that sends it is surely the one that was meant for it.

import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { serveMocks } from "toolmock/node";
import { describe, expect, test } from "vitest";
import { closedLater, realServer } from "../support/services.js";

const API = "https://api.example";
const setOf = (tools) => ({ name: "Set", tools });

describe.for([
  ["an origin's policy", (url) => [{ policies: { [url]: "live", remove: "block", secret: "block" } }, {}]],
  ["passThrough", (url) => [{}, { passThrough: [url] }]],
])("under %s", ([, optionsFor]) => {
  async function start() {
    const real = await realServer();
    const [options, fetchOptions] = optionsFor(real.url);
    const tools = {
      remove: { request: `DELETE ${real.url}/users/{id}` },
      secret: { request: `GET ${real.url}/secret` },
      create: { request: `POST ${real.url}/Teams/`, otherwise: {} },
      files: { request: `PUT ${real.url}/files/*`, otherwise: {} },
    };
    const mocks = createMocks(setOf(tools), options);
    const send = (line) => {
      const [method, path] = line.split(" ");
      return mockFetch(mocks, fetchOptions)(real.url + path, { method });
    };
    return { real, mocks, send };
  }

  test.for([
    "DELETE /users/7/",
    "DELETE //users//7",
    "DELETE /USERS/7",
    "DELETE /%55sers/7",
    "DELETE /users%2F7",
    "DELETE /users/a%2Fb/",
    "DELETE /x/..%2Fusers/7",
    "DELETE /users;v=1/7",
    "HEAD /secret",
    "HEAD /secret/",
    "POST /teams",
    "PUT /files/a/b",
  ])("%s is blocked and explained", async (line) => {
    const { real, mocks, send } = await start();
    await expect(send(line)).rejects.toMatchObject({
      code: "blocked",
      message: expect.stringContaining("never sent to the real service"),
    });
    expect(real.seen).toEqual([]);
    expect(() => mocks.verify()).toThrow("blocked");
  });

  test.for(["DELETE /users", "DELETE /users/7/keys", "GET /users/7/", "POST /secret", "PUT /filesystem"])(
    "%s is another request, and is sent",
    async (line) => {
      const { real, send } = await start();
      await send(line);
      expect(real.seen).toHaveLength(1);
    },
  );
});

describe("a live route that fits exactly", () => {
  const outcome = (live, guarded, path, options) =>
    createMocks(
      setOf({
        live: { request: `GET ${API}${live}` },
        guarded: { request: `GET ${API}${guarded}`, otherwise: {} },
      }),
      options,
    ).matchRequest({ method: "GET", url: API + path }).outcome;

  test.for([
    ["/{+path}", "/users/{id}", "/users/7/", "blocked", "blocked"],
    ["/users/{id}", "/users/admin", "/users/Admin", "blocked", "blocked"],
    ["/users/{id}", "/users/{id}/", "/users/7", "blocked", "live"],
    ["/users/{id}", "/users/*", "/users/7", "blocked", "live"],
    ["/users/me/", "/users/{id}", "/users/me/", "live", "live"],
    ["/users/me", "/users/{id}", "/users/me", "live", "live"],
  ])("%s beside a mocked %s, for %s", ([live, guarded, path, forAll, byName]) => {
    expect(outcome(live, guarded, path, { policy: "live" })).toBe(forAll);
    expect(outcome(live, guarded, path, { policies: { live: "live" } })).toBe(byName);
  });
});

describe("a colon in a route", () => {
  const get = (mocks, path) => mocks.callRequest({ method: "GET", url: API + path });

  test("makes a whole segment a parameter", () => {
    const mocks = createMocks().on(`GET ${API}/users/:id`, { id: 7 }).reply("seven");
    expect(get(mocks, "/users/7").response.body).toBe("seven");
    expect(mocks.calls[0]).toMatchObject({ tool: `GET ${API}/users/:id`, args: { id: "7" } });
  });

  test("still replays a stored recording of a URL with such a segment", () => {
    const cases = [{ raw: { equals: {} }, respond: {} }];
    const tools = {
      any: { request: `GET ${API}/users/{id}`, otherwise: {} },
      own: { request: `GET ${API}/users/:self`, cases },
    };
    expect(get(createMocks(setOf(tools)), "/users/:self")).toMatchObject({ tool: "own", outcome: "case" });
  });

  test("is escaped in the name of a request without a route, which recordings use as a route", () => {
    const { tool } = get(createMocks(), "/users/:self");
    const mocks = createMocks().on(tool).reply("me");
    expect(["/users/:self", "/users/7"].map((path) => get(mocks, path).outcome)).toEqual(["case", "blocked"]);
  });

  test("is literal in an OpenAPI path, unless the document declares the parameter", () => {
    const paths = {
      "/a/:batch": { get: { operationId: "batch" } },
      "/b/:id": { get: { operationId: "one", parameters: [{ in: "path", name: "id" }] } },
    };
    const mocks = createMocks(
      setOf({ batch: { request: `GET ${API}/a/:batch`, otherwise: {} }, one: { otherwise: {} } }),
      { tools: { openapi: "3.1.0", servers: [{ url: API }], paths } },
    );
    expect(["/a/:batch", "/a/7", "/b/7"].map((path) => get(mocks, path).tool)).toEqual([
      "batch",
      `GET ${API}/a/7`,
      "one",
    ]);
  });
});

describe("GraphQL", () => {
  const url = `${API}/graphql`;
  const post = (body, type = "application/json") => ({
    method: "POST",
    url,
    headers: { "content-type": type },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  const get = (fields) => ({ method: "GET", url: `${url}?${new URLSearchParams(fields)}` });
  const search = "query SearchIssues { issues { id } }";
  const drop = "mutation Drop { issueDelete(id: 7) }";
  const persisted = { persistedQuery: { version: 1, sha256Hash: "ab" } };
  const upload = `--b\r\nContent-Disposition: form-data; name="operations"\r\n\r\n{"query":"${drop}"}\r\n--b--`;

  describe.for([
    ["alone", {}],
    ["beside a blocked tool", { delete_issue: "block" }],
    ["beside another live query", { get_issue: "live" }],
  ])("a live query tool %s", ([, others]) => {
    function explain(request) {
      const route = { request: `${request.method} ${url}` };
      const cases = [{ when: { query: { contains: "issue" }, "variables.page": 1 }, respond: {} }];
      const tools = { search_issues: { ...route, cases } };
      for (const name of Object.keys(others)) tools[name] = route;
      return createMocks(setOf(tools), { policies: { search_issues: "live", ...others } }).explainRequest(
        request,
      );
    }

    test.for([
      ["a mutation", post({ query: drop })],
      ["one without a name", post({ query: "mutation{issueDelete}" })],
      ["one after a comment", post({ query: `# ${search}\n${drop}` })],
      ["one that operationName picks", post({ query: `${search} ${drop}`, operationName: "Drop" })],
      ["one of several, with no operationName", post({ query: `${search} ${drop}` })],
      ["one under a false operationName", post({ query: drop, operationName: "SearchIssues" })],
      ["one in a batch", post([{ query: search }, { query: drop }])],
      ["one that is cut short", post({ query: "mutation { issueDelete" })],
      ["one under a repeated key", post(`{"query":"${drop}","query":"${search}"}`)],
      ["one after a byte order mark", post(`\uFEFF{"query":"${drop}"}`)],
      ["one as the whole body", post(drop, "application/graphql")],
      ["one in a form", post(`query=${encodeURIComponent(drop)}`, "application/x-www-form-urlencoded")],
      ["one in an upload", post(upload, "multipart/form-data; boundary=b")],
      ["one by GET", get({ query: drop })],
      ["a persisted query", post({ operationName: "Drop", extensions: persisted })],
      ["one by GET, without a name", get({ extensions: JSON.stringify(persisted) })],
    ])("does not send %s", ([, request]) => {
      expect(explain(request)).toMatchObject({
        outcome: "blocked",
        text: expect.stringContaining("which tool is for an operation"),
      });
    });

    test.for([
      ["its query", post({ query: search })],
      ["its query, picked from two", post({ query: `${drop} ${search}`, operationName: "SearchIssues" })],
      ["a batch of its queries", post([{ query: search }, { query: search }])],
      ["its persisted query", post({ operationName: "SearchIssues", extensions: persisted })],
      ["its query by GET", get({ query: `# mutation {\n${search}` })],
    ])("sends %s", ([, request]) => {
      expect(explain(request)).toMatchObject({ tool: "search_issues", outcome: "live" });
    });
  });

  const request = `POST ${url}`;
  const asking = (when) => ({ request, cases: [{ when: { ...when, "variables.id": 1 }, respond: {} }] });

  test.for([
    ["a tool that is named like it", { drop: { request } }, { drop: "live" }],
    ["a tool that asks for its name", { t: asking({ operationName: "Drop" }) }, { t: "live" }],
    ["a tool that asks for its text", { t: asking({ query: { startsWith: "mutation" } }) }, { t: "live" }],
    ["a tool for the whole endpoint", { graphql: { request } }, { graphql: "live" }],
    ["its origin", { a: { request }, b: { request } }, { [API]: "live" }],
  ])("a mutation goes live by the policy of %s", ([, tools, policies]) => {
    const mocks = createMocks(setOf(tools), { policies });
    expect(mocks.matchRequest(post({ query: drop, operationName: "Drop" })).outcome).toBe("live");
  });

  test("a loose condition of a query tool does not get a mutation past a blocked tool", () => {
    const tools = { search: asking({ query: { contains: "issue" } }), remove: { request } };
    const mocks = createMocks(setOf(tools), { policies: { [API]: "live", remove: "block" } });
    const outcomes = [search, drop].map((query) => mocks.matchRequest(post({ query })).outcome);
    expect(outcomes).toEqual(["live", "blocked"]);
  });

  test("an operation that is blocked by POST is not sent by GET", () => {
    const mocks = createMocks(setOf({ drop: { request } }), { policies: { [API]: "live", drop: "block" } });
    expect(mocks.matchRequest(get({ query: drop })).outcome).toBe("blocked");
  });

  test("a read-only tool is not for a mutation of its name", () => {
    const mocks = createMocks([], {
      tools: [{ name: "drop", request, readOnly: true }],
      policies: { drop: "live" },
    });
    expect(mocks.matchRequest(post({ query: drop })).outcome).toBe("blocked");
  });

  test("the query of a search API is not taken for a mutation", () => {
    const mocks = createMocks(setOf({ find: { request: `GET ${API}/find` } }), {
      policies: { find: "live" },
    });
    expect(mocks.matchRequest({ method: "GET", url: `${API}/find?query=mutation+testing` }).outcome).toBe(
      "live",
    );
  });
});

describe.for([
  ["JSON-RPC", "method", (method) => ({ body: JSON.stringify({ jsonrpc: "2.0", id: 1, method }) })],
  [
    "an AWS query API",
    "Action",
    (name) => ({ headers: { "content-type": "application/x-www-form-urlencoded" }, body: `Action=${name}` }),
  ],
  [
    "an AWS JSON API",
    "$headers.x-amz-target",
    (name) => ({ headers: { "x-amz-target": `Db_2012.${name}` }, body: "{}" }),
  ],
])("on a route that %s shares", ([, field, requestFor]) => {
  const request = `POST ${API}/`;
  const tools = {
    get_item: { request },
    other: { request, cases: [{ when: { [field]: { endsWith: "Scan" }, page: 1 }, respond: {} }] },
  };

  test.for([
    ["GetItem", "block", "get_item", "live"],
    ["Scan", "block", "other", "blocked"],
    ["Scan", "live", "other", "live"],
    ["DeleteItem", "block", `${request} (DeleteItem)`, "blocked"],
    ["DeleteItem", "live", `${request} (DeleteItem)`, "blocked"],
  ])("%s, when the other tool's policy is %s", ([name, other, tool, outcome]) => {
    const mocks = createMocks(setOf(tools), { policies: { get_item: "live", other } });
    const decision = mocks.matchRequest({ method: "POST", url: `${API}/`, ...requestFor(name) });
    expect(decision).toMatchObject({ tool, outcome });
  });
});

describe("a server, which sees only a path", () => {
  test.for([
    ["two origins have its route", "/me", { wiki: "/me", bank: "/me" }, () => ({ policy: "live" })],
    [
      "a lesser route of another origin fits",
      "/me",
      { wiki: "/me", bank: "/{id}" },
      () => ({ policy: "live" }),
    ],
    [
      "it fits no route and a tool is at another origin",
      "/new",
      { bank: "/me" },
      (wiki) => ({ policies: { [wiki]: "live" } }),
    ],
  ])("sends nothing on if %s", async ([, path, paths, optionsFor]) => {
    const real = { wiki: await realServer(), bank: await realServer() };
    const tools = Object.entries(paths).map(([name, own]) => [
      name,
      { request: `GET ${real[name].url}${own}` },
    ]);
    const mocks = createMocks(setOf(Object.fromEntries(tools)), optionsFor(real.wiki.url, real.bank.url));
    const response = await fetch(closedLater(await serveMocks(mocks)).url + path);
    expect(response.status).toBe(501);
    expect(await response.text()).toContain("names no host");
    expect([...real.wiki.seen, ...real.bank.seen]).toEqual([]);
  });

  test("sends on a path that only one origin has", async () => {
    const [wiki, bank] = [await realServer(), await realServer()];
    const tools = {
      page: { request: `GET ${wiki.url}/page` },
      balance: { request: `GET ${bank.url}/balance` },
    };
    const { url } = closedLater(await serveMocks(createMocks(setOf(tools), { policy: "live" })));
    await fetch(`${url}/balance`);
    expect([wiki.seen.length, bank.seen.length]).toEqual([0, 1]);
  });
});
