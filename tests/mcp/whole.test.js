// Definitions, results and errors reach the client with every field. Sets also serve resources and prompts.

import { createMocks, lint, readToolDefinitions } from "toolmock";
import { mcpTransport } from "toolmock/mcp";
import { describe, expect, test } from "vitest";
import { readData } from "../support/data.js";
import { closedLater } from "../support/services.js";
import { ask, connect, SDKS, WAYS, withoutServerInfo } from "./support.js";

const text = (words) => [{ type: "text", text: words }];
const failure = (promise) => promise.then(expect.unreachable, ({ code, data }) => ({ code, data }));
const everyClient = Object.keys(SDKS).flatMap((sdk) => ["memory", "http"].map((way) => [sdk, way]));

const tools = [
  {
    name: "route",
    title: "Find a route",
    icons: [{ src: "data:,", sizes: ["any"] }],
    inputSchema: { type: "object", properties: { to: { type: "string", nullable: true, examples: null } } },
    annotations: { readOnlyHint: false, openWorldHint: true, unheardOf: 1 },
    _meta: { "example/panel": "ui://route" },
    unheardOf: [null],
  },
];
const when = (arg, value, respond) => ({ when: [{ arg, op: "is", value }], respond });
const set = {
  name: "Maps",
  mcp: {
    serverInfo: { name: "maps", version: "3", title: "Maps" },
    instructions: "Ask for the town first.",
    resources: [{ uri: "maps://key", name: "key", mimeType: "text/markdown", unheardOf: 1 }],
    resourceTemplates: [{ uriTemplate: "maps://town/{name}", name: "town" }],
    prompts: [{ name: "tour", arguments: [{ name: "town" }] }],
  },
  tools: {
    route: {
      cases: [
        when("to", "meta", { text: "North.", mcp: { _meta: { zoom: 12 }, isError: false, unheardOf: 1 } }),
        when("to", "failure", { json: { open: false }, isError: true, structured: true }),
        when("to", "list", { json: [1], structured: true }),
        when("to", "error", { rpcError: { code: -32002, message: "Lost", data: { near: "Bath" } } }),
      ],
    },
    "resources/read": {
      cases: [
        when("uri", "maps://key", [{ text: "# Old" }, { text: "# New" }]),
        when("uri", "maps://tile", { json: { contents: [{ uri: "maps://tile", blob: "AAAA" }] } }),
        when("uri", "maps://shut", { text: "Closed", isError: true }),
        when("uri", "maps://odd", { json: { contents: [{}] } }),
      ],
    },
    "prompts/get": { cases: [when("name", "tour", { text: "Tour {{arguments.town}}.", template: true })] },
  },
};

describe.each(everyClient)("the %s client, %s", (sdk, way) => {
  const open = () => connect(SDKS[sdk], WAYS[way], set, tools);

  test("gets GitHub's 117 definitions as they were given", async (context) => {
    const github = JSON.parse(readData(context, "github-mcp/tools.json"));
    const { client } = await connect(SDKS[sdk], WAYS[way], [], github);
    const listed = (await ask(client, "tools/list")).tools;
    expect(listed).toHaveLength(117);
    expect(listed).toStrictEqual(github.tools);
  });

  test("gets every field of a definition, a result and an error", async () => {
    const { client, call, journal } = await open();
    expect((await ask(client, "tools/list")).tools).toStrictEqual(tools);
    expect(await call("route", { to: "meta" })).toEqual({
      content: text("North."),
      _meta: { zoom: 12 },
      isError: false,
      unheardOf: 1,
    });
    expect((await call("route", { to: "failure" })).structuredContent).toEqual({ open: false });
    // Only the newer revision allows structured content that is no object.
    expect((await call("route", { to: "list" })).structuredContent).toEqual(SDKS[sdk].options && [1]);
    expect(await failure(call("route", { to: "error" }))).toEqual({ code: -32002, data: { near: "Bath" } });
    journal().verify();
  });

  test("gets the set's instructions, resources and prompts", async () => {
    const { client, journal } = await open();
    const read = async (uri) => withoutServerInfo(await client.readResource({ uri })).contents;
    expect(client.getServerVersion()).toEqual(set.mcp.serverInfo);
    expect(client.getInstructions()).toBe(set.mcp.instructions);
    expect((await ask(client, "resources/list")).resources).toEqual(set.mcp.resources);
    expect((await client.listResourceTemplates()).resourceTemplates).toEqual(set.mcp.resourceTemplates);
    expect((await client.listPrompts()).prompts).toEqual(set.mcp.prompts);
    expect(journal().calls).toEqual([]);

    expect(await read("maps://key")).toEqual([
      { uri: "maps://key", mimeType: "text/markdown", text: "# Old" },
    ]);
    expect((await read("maps://key"))[0].text).toBe("# New");
    expect(await read("maps://tile")).toEqual([{ uri: "maps://tile", blob: "AAAA" }]);
    await expect(read("maps://shut")).rejects.toThrow("Closed");
    expect((await client.getPrompt({ name: "tour", arguments: { town: "Bath" } })).messages).toEqual([
      { role: "user", content: text("Tour Bath.")[0] },
    ]);
    journal().verify();

    expect((await failure(read("maps://other"))).data).toEqual({ toolmock: "blocked" });
    await failure(read("maps://odd"));
    expect(() => journal().verify()).toThrow(/2 problems.*maps:\/\/other.*no valid MCP resources/s);
  });
});

test("definitions that were read once are still listed whole", async () => {
  const { client } = await connect(SDKS.v2, WAYS.memory, set, readToolDefinitions(tools));
  expect((await ask(client, "tools/list")).tools).toStrictEqual(tools);
});

test("a read is no tool: it is not listed, cannot be called, and lints cleanly", async () => {
  const { listed, call } = await connect(SDKS.v2, WAYS.memory, set, undefined, { onWarning() {} });
  expect(listed.map(({ name }) => name)).toEqual(["route"]);
  expect((await failure(call("resources/read", { uri: "maps://key" }))).code).toBe(-32602);
  expect(lint(set, { tools }).filter(({ severity }) => severity !== "info")).toEqual([]);
});

test("bytes go as the block or the resource that suits their type", async () => {
  const bytes = (type) => ({ base64: "AAAA", ...(type && { headers: { "Content-Type": type } }) });
  const respond = [bytes("image/png"), bytes("audio/wav"), bytes()];
  const files = {
    name: "Files",
    tools: { route: { cases: [{ respond }] }, "resources/read": { otherwise: bytes() } },
  };
  const { client, call, journal } = await connect(SDKS.v2, WAYS.memory, files, tools);
  const blob = { mimeType: "application/octet-stream", blob: "AAAA" };
  for (const block of [
    { type: "image", data: "AAAA", mimeType: "image/png" },
    { type: "audio", data: "AAAA", mimeType: "audio/wav" },
    { type: "resource", resource: { uri: "toolmock:route", ...blob } },
  ])
    expect(await call("route")).toEqual({ content: [block] });
  expect((await client.readResource({ uri: "maps://tile" })).contents).toEqual([
    { uri: "maps://tile", ...blob },
  ]);
  journal().verify();
});

test("sets with no resources or prompts offer none", async () => {
  const { client, journal } = await connect(SDKS.v1, WAYS.memory, { name: "Bare" }, tools);
  expect(Object.keys(client.getServerCapabilities()).toSorted()).toEqual(["logging", "tools"]);
  expect((await failure(client.readResource({ uri: "maps://key" }))).code).toBe(-32601);
  expect(journal().calls).toMatchObject([{ tool: "resources/read" }]);
});

test("the step's set comes first, lists are joined, and options overrule the sets", async () => {
  const resources = [
    { uri: "maps://key", name: "night key" },
    { uri: "maps://stars", name: "stars" },
  ];
  const mocks = createMocks(set, { tools, steps: { night: [{ name: "Night", mcp: { resources } }] } });
  const client = closedLater(new SDKS.v2.Client({ name: "test", version: "1" }));
  await client.connect(mcpTransport(mocks, { name: "atlas", instructions: "None." }));
  const names = async () => (await client.listResources()).resources.map(({ name }) => name);
  expect([client.getServerVersion().name, client.getInstructions()]).toEqual(["atlas", "None."]);
  expect(await names()).toEqual(["key"]);
  mocks.step("night");
  expect(await names()).toEqual(["night key", "stars"]);
});

test.each([
  [{ mcp: { instruction: "" } }, "/mcp/instruction"],
  [{ mcp: { instructions: 1 } }, "/mcp/instructions"],
  [{ mcp: { serverInfo: { name: "maps" } } }, "/mcp/serverInfo"],
  [{ mcp: { resources: [{ uri: 1, name: "a" }] } }, "/mcp/resources/0/uri"],
  [{ mcp: { prompts: ["tour"] } }, "/mcp/prompts/0"],
  [{ tools: { t: { otherwise: { mcp: [] } } } }, "/tools/t/otherwise/mcp"],
  [{ tools: { t: { otherwise: { structured: {} } } } }, "/tools/t/otherwise/structured"],
])("%j is refused at its place", (part, pointer) => {
  expect(lint({ name: "s", ...part })).toMatchObject([{ severity: "error", pointer }]);
});
