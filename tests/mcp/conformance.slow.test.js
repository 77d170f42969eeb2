// MCP's own conformance suite, run on a set that scripts what its scenarios ask for.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createMocks } from "toolmock";
import { serveMcp } from "toolmock/mcp";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { folderWith } from "../support/cli.js";
import { closedLater } from "../support/services.js";

const text = { type: "text", text: "Hello" };
const image = { type: "image", data: "AAAA", mimeType: "image/png" };
const resource = {
  type: "resource",
  resource: { uri: "test://embedded", mimeType: "text/plain", text: "Hello" },
};
const responses = {
  test_simple_text: { text: "Hello" },
  test_image_content: { content: [image] },
  test_audio_content: { content: [{ type: "audio", data: "AAAA", mimeType: "audio/wav" }] },
  test_embedded_resource: { content: [resource] },
  test_multiple_content_types: { content: [text, image, resource] },
  test_error_handling: { text: "It failed.", isError: true },
};
const when = (arg, value, respond) => ({ when: [{ arg, op: "is", value }], respond });
const prompt = (content) => ({ json: { messages: [{ role: "user", content }] } });
const prompts = {
  test_simple_prompt: { text: "Hello" },
  test_prompt_with_arguments: { text: "{{arguments.arg1}} and {{arguments.arg2}}", template: true },
  test_prompt_with_embedded_resource: prompt(resource),
  test_prompt_with_image: prompt(image),
};
const blob = { uri: "test://static-binary", mimeType: "image/png", blob: "AAAA" };
const set = {
  name: "Conformance",
  mcp: {
    resources: [{ uri: "test://static-text", name: "text" }],
    prompts: Object.keys(prompts).map((name) => ({ name, description: name })),
  },
  tools: {
    ...Object.fromEntries(Object.entries(responses).map(([name, otherwise]) => [name, { otherwise }])),
    "resources/read": {
      cases: [when("uri", blob.uri, { json: { contents: [blob] } })],
      otherwise: { text: "The text of {{uri}}", template: true },
    },
    "prompts/get": { cases: Object.entries(prompts).map(([name, respond]) => when("name", name, respond)) },
  },
};
const tools = Object.keys(responses).map((name) => ({
  name,
  description: name,
  inputSchema: { type: "object" },
}));
tools.push({
  name: "json_schema_2020_12_tool",
  description: "Has a schema in the 2020-12 dialect",
  inputSchema: {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    $defs: { address: { type: "object" } },
    properties: { address: { $ref: "#/$defs/address" } },
    additionalProperties: false,
  },
});

test("every server scenario passes, but for those that the manual lists", { timeout: 120_000 }, async () => {
  const { url } = closedLater(await serveMcp(createMocks(set, { tools })));
  const hooks = JSON.stringify(new URL("fixtures/node-20-hooks.js", import.meta.url));
  const register = `import { register } from "node:module"; register(${hooks});`;
  const suite = fromRoot("node_modules/@modelcontextprotocol/conformance/dist/index.js");
  const args = ["--import", `data:text/javascript,${encodeURIComponent(register)}`, suite];
  const output = await new Promise((resolve) => {
    const command = [...args, "server", "--url", url, "--suite", "all"];
    execFile(process.execPath, command, { cwd: folderWith({}) }, (_error, stdout, stderr) =>
      resolve(stdout + stderr),
    );
  });
  const results = [...output.matchAll(/^. ([\w-]+): (\d+) passed, (\d+) failed/gm)];
  const notPassed = results
    .filter(([, , passed, failed]) => passed === "0" || failed !== "0")
    .map(([, name]) => name);
  const manual = readFileSync(fromRoot("docs/mcp.md"), "utf8").split("## Conformance")[1];
  const listed = [...manual.matchAll(/^\| (`.*?) \|/gm)].flatMap(([, names]) => names.match(/[\w-]+/g));
  expect(notPassed.toSorted()).toEqual(listed.toSorted());
  expect(manual).toContain(`${results.length - notPassed.length} of its ${results.length} server scenarios`);
});
