import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { recordModel } from "toolmock/node";
import { describe, expect, test, vi } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { realServer } from "../support/services.js";
import { notes, recordingOf, setMode, timesIn } from "./helpers.js";

const user = (content) => ({ role: "user", content });

describe("modes", () => {
  test.for([
    [undefined, 1],
    ["", 1],
    ["0", 1],
    ["false", 1],
    ["true", 0],
    ["1", 0],
  ])("with CI=%s the model is asked %i times", async ([ci, times]) => {
    const { open, model } = await recordingOf();
    vi.stubEnv("CI", ci);
    await open(undefined).ask("Hello");
    expect(model.seen).toHaveLength(times);
  });

  test("another value is an error", async () => {
    const { open } = await recordingOf();
    expect(() => open("new")).toThrow('TOOLMOCK_RECORD must be "missing", "none" or "all", not "new".');
  });

  test("a named file drops nothing, except in mode all once there is a turn to keep", async () => {
    let isDown = false;
    const { open, model, text } = await recordingOf(() =>
      isDown ? { status: 503, body: {} } : { text: `Answer ${model.seen.length}` },
    );
    notes();
    await open("missing").ask("First");
    await open("missing").ask("Second");
    const old = text();
    expect(old).toMatch(/First[^]*Second/);
    isDown = true;
    await open("all").stream("First");
    expect(text()).toBe(old);
    isDown = false;
    expect([await open("all").ask("First"), await open("all").ask("Third")]).toEqual([
      "Answer 4",
      "Answer 5",
    ]);
    expect(text()).toMatch(/First[^]*Third/);
    expect(text()).not.toContain("Second");
  });
});

describe("what is not kept", () => {
  const error = (message) => ({ error: { message } });
  const cut = (send) => ({ text: "A long enough answer", send });
  test.for([
    ["a refused key", { status: 401, body: error("Incorrect key") }],
    ["a refusal", { status: 400, body: error("API key not valid. Please pass a valid API key.") }],
    ["a refusal", { status: 402, body: error("Pay up") }],
    ["a rate limit", { status: 429, body: error("Slow down") }],
    ["an outage", { status: 529, body: error("Overloaded") }],
    ["an error body", { status: 200, body: error("Upstream failed") }],
    ["cut short", cut((response, chunks) => response.end(chunks.slice(0, 3).join("")))],
    ["cut short", cut((response, chunks) => response.end(chunks.join("").slice(0, -40)))],
    ["cut short", cut((response, chunks) => response.write(chunks[0], () => response.destroy()))],
    ["cut short", cut((response) => response.end())],
    [
      "ended in an error",
      cut((response, [first]) => response.end(`${first}data: {"error":{}}\n\ndata: [DONE]\n\n`)),
    ],
  ])("%s reaches the client, and is asked again: %#", async ([reason, reply]) => {
    const replies = [reply, { text: "Fine" }];
    const { open, file } = await recordingOf(() => replies.shift());
    const printed = notes();
    const { stream } = open("missing");
    const response = await stream("Hello");
    await response.text().catch(() => {});
    expect([response.status, existsSync(file)]).toEqual([reply.status ?? 200, false]);
    expect(printed()).toContain(reason);
    await (await stream("Hello")).text();
    expect(await (await open("none").stream("Hello")).text()).toContain("Fine");
  });

  test.for(["/v1/responses", "/v1/messages", "/v1beta/models/m:streamGenerateContent?alt=sse"])(
    "a stream of %s that lacks its last event",
    async (path) => {
      const { open, file, model } = await recordingOf(() =>
        cut((response, chunks) => response.end(chunks.slice(0, -1).join(""))),
      );
      notes();
      const body = JSON.stringify({
        stream: true,
        input: "Hi",
        messages: [user("Hi")],
        contents: [{ parts: [] }],
      });
      await (await mockFetch(open("missing").mocks)(model.url + path, { method: "POST", body })).text();
      expect([model.seen.length, existsSync(file)]).toEqual([1, false]);
    },
  );

  test("a stream that its client left, which came as it was sent", async () => {
    const { open, file } = await recordingOf(() => cut((response, chunks) => response.write(chunks[0])));
    notes();
    const reader = (await open("missing").stream("Hello")).body.getReader();
    expect(new TextDecoder().decode((await reader.read()).value)).toContain("assistant");
    await reader.cancel();
    expect(existsSync(file)).toBe(false);
  });

  test("but a request that the model refuses for what it holds is kept", async () => {
    const { open, model } = await recordingOf(() => ({
      status: 400,
      body: error("The context is too long."),
    }));
    await open("missing").ask("Hello");
    const { ask, verify } = open("none");
    expect([await ask("Hello"), model.seen.length]).toEqual(["The context is too long.", 1]);
    verify();
  });
});

describe("any provider", () => {
  const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
  test.for([
    ["application/json", '{"id":12345678901234567890,"$same":{"$$like":1.50},"__proto__":[],"$ref":"DAY"}'],
    ["text/plain", "On DAY.\r\n"],
    ["application/x-ndjson", lines({ response: "DA", done: false }, { response: "Y", done: true })],
    ["text/event-stream", "event: a\nid: 1\ndata: DA\n\nevent: a\nid: 2\ndata: Y\ndata: two lines\n\n"],
    ["text/event-stream", 'data: {"a":"DA","n":1}\r\n\r\ndata: {"a":"Y","n":2}\r\n\r\ndata: [DONE]\r\n\r\n'],
    [
      "text/event-stream",
      'data: {"index":0,"a":"DA"}\n\ndata: {"index":1,"a":"x"}\n\ndata: {"index":0,"a":"Y"}\n\n',
    ],
    ["application/json", '[{"text":"DA"},\n{"text":"Y"}]', "/m:streamGenerateContent"],
  ])("replays %s as it came: %#", async ([type, body, path = "/generate"]) => {
    const sent = body.replace("DAY", "2027-01-01").replace("DA", "2027-0").replace("Y", "1-01");
    const server = await realServer((_request, response) =>
      response.setHeader("content-type", type).end(sent),
    );
    const { file } = await recordingOf();
    async function ask(mode, day) {
      const mocks = createMocks();
      setMode(mode);
      recordModel(mocks, server.url, { file, vary: ["date"] });
      const response = await mockFetch(mocks)(server.url + path, { method: "POST", body: day });
      return [response.headers.get("content-type"), await response.text()];
    }
    expect(await ask("missing", "2027-01-01")).toEqual([type, sent]);
    expect(await ask("none", "2027-01-01")).toEqual([type, sent]);
    expect(await ask("none", "2030-12-31")).toEqual([
      type,
      body.replace(/DAY?/, "2030-12-31").replace("Y", ""),
    ]);
  });

  test("replays bytes, but not once a value that they might repeat has changed", async () => {
    const bytes = new Uint8Array([255, 0, 1]);
    const server = await realServer((_request, response) => response.end(bytes));
    const { file, open } = await recordingOf();
    function speak(mode, day) {
      const { mocks } = open(mode);
      recordModel(mocks, server.url, { file, vary: ["date"] });
      return mockFetch(mocks)(`${server.url}/speech`, { method: "POST", body: day });
    }
    await speak("missing", "2027-01-01");
    expect(new Uint8Array(await (await speak("none", "2027-01-01")).arrayBuffer())).toEqual(bytes);
    expect(await (await speak("none", "2027-01-02")).text()).toContain("is not text");
  });
});

describe("credentials", () => {
  const token = "ghp_A1b2C3d4E5f6G7h8I9j0K1l2";

  test("are in no part of the file, and an answer that repeats one has it again", async () => {
    const { open, text } = await recordingOf(({ prompt }) => ({ text: `Using ${prompt}` }));
    const prompt = `${token} and password=hunter22`;
    const recorded = await (await open("missing").stream(prompt)).text();
    expect(text()).not.toMatch(/A1b2|hunter/);
    const pieces = (stream) =>
      Array.from(stream.matchAll(/"content":"(.*?)"/g), ([, piece]) => piece).join("");
    expect(pieces(await (await open("none").stream(prompt)).text())).toBe(pieces(recorded));
    const miss = await open("none").ask(prompt.replace("hunter22", "hunter33"));
    expect(miss).toContain("A credential differs");
    expect(miss).not.toMatch(/A1b2|hunter/);
  });

  test("are in no timeline or diff, even one that only the recording knows for a credential", async () => {
    const { open } = await recordingOf(({ prompt }) => ({ text: prompt }));
    const recording = open("missing", { secrets: ["blue horse 9"] });
    await recording.ask("Say blue horse 9 aloud");
    const { ask, mocks } = open("none");
    expect(await ask("Say blue horse 9 aloud")).toBe("Say blue horse 9 aloud");
    for (const { text } of [recording.mocks.timeline(), mocks.timeline()])
      expect(text).toContain('"Say REDACTED aloud"');
    expect(await ask("Shout blue horse 9 aloud")).toMatch(/sent: +"Shout REDACTED_\w+ aloud"/);
  });

  test("may differ where vary says so", async () => {
    const { open, text } = await recordingOf(({ prompt }) => ({ tool: "log_in", args: { token: prompt } }), {
      vary: [/ghp_\w+/],
    });
    await open("missing").ask(token);
    expect(text()).not.toContain(token);
    expect(await open("none").ask(`${token}Z`)).toBe(`{"token":"${token}Z"}`);
  });

  test("leave earlier turns when a later one gives them away", async () => {
    const { open, text } = await recordingOf(({ results }) =>
      results.length === 0
        ? { text: "Go on" }
        : { tool: "log_in", args: { password: "blue horse battery 9" } },
    );
    const first = [user("Log in with blue horse battery 9 please")];
    const run = async ({ ask }) => [await ask(first), await ask([...first, { role: "tool", content: "ok" }])];
    const recorded = await run(open("missing"));
    expect(text()).not.toContain("horse");
    expect(await run(open("none"))).toEqual(recorded);
    await open("missing").ask([...first, user("And more")]);
    expect(text()).not.toContain("horse");
  });

  test("of a header, of a query and of a tool's request are known wherever they are repeated", async () => {
    const secrets = ["HeaderKey7Q2w9", "QueryKey5T8u3", "ShopKey4Lm0p7"];
    const { open, model, text } = await recordingOf(() => ({ text: secrets.join(" ") }));
    const shop = await realServer();
    async function ask(mode, [header, query]) {
      const { mocks } = open(mode);
      mocks.on(`GET ${shop.url}/`).reply({});
      await mockFetch(mocks)(`${shop.url}/`, { headers: { authorization: `Bearer ${secrets[2]}` } });
      const init = {
        method: "POST",
        headers: { "x-api-key": header },
        body: JSON.stringify({ messages: [] }),
      };
      return (await mockFetch(mocks)(`${model.url}/chat/completions?key=${query}`, init)).status;
    }
    await ask("missing", secrets);
    expect(text()).not.toContain("Key");
    expect(await ask("none", ["none", "none"])).toBe(200);
  });

  test("that are numbers come back as numbers", async () => {
    const reply = { status: 200, body: { args: { otp: 482913 } } };
    const { open, text } = await recordingOf(() => reply);
    const body = { messages: [user("My code is 482913")] };
    await open("missing").post(body);
    expect(text()).not.toContain("482913");
    expect(await (await open("none").post(body)).json()).toEqual(reply.body);
  });

  test("do not include a name that keep lists, and do include a value that secrets lists", async () => {
    const options = { keep: ["token"], secrets: ["Projekt Nord"] };
    const { open, text } = await recordingOf(() => ({ tool: "buy", args: { token: "USDC" } }), options);
    await open("missing").ask("Buy for Projekt Nord");
    expect(text()).not.toContain("Nord");
    expect(await open("none").ask("Buy for Projekt Nord")).toBe('{"token":"USDC"}');
  });
});

describe("the file", () => {
  test("grows in step with the conversation, and a turn is added without touching those before it", async () => {
    const { open, file, text } = await recordingOf();
    const { ask } = open("missing");
    const messages = [{ role: "system", content: "Be brief. ".repeat(500) }];
    await ask(messages);
    const sizes = [];
    for (let step = 0; step < 60; step++) {
      const before = { text: text().replace(/\s*]\s*}\s*$/, ""), inode: statSync(file).ino };
      messages.push(user(`Question ${step}`));
      messages.push({ role: "assistant", content: await ask(messages) });
      sizes.push(statSync(file).size);
      expect([text().startsWith(before.text), statSync(file).ino]).toEqual([true, before.inode]);
    }
    expect(sizes[59] - sizes[58]).toBeLessThan(1.05 * (sizes[11] - sizes[10]));
    expect(JSON.parse(text()).turns).toHaveLength(61);
  });

  test("holds a long stream in less than twice the room of its text", async () => {
    const story = Array.from({ length: 2000 }, (_, at) => `word${at}`).join(" ");
    const { open, text } = await recordingOf(() => ({ text: story }));
    const recorded = await (await open("missing").stream("Tell me")).text();
    expect(timesIn(text(), story)).toBe(1);
    expect(text().length).toBeLessThan(2 * story.length);
    expect(await (await open("none").stream("Tell me")).text()).toBe(
      recorded.replaceAll(/,"obfuscation":"\w*"/g, ""),
    );
  });

  test("gives back every request of a random series, however they share parts", async () => {
    let seed = 7;
    const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const long = "A line of a long text, é😀.\n".repeat(6);
    const scalars = [
      null,
      1.5,
      "",
      "some prose of a fair length",
      long,
      `${long}2027-01-01`,
      `${long}2027-02-02`,
    ];
    const keys = ["a", "b/~", "$same", "$$first", "$text", "2027-01-01"];
    const some = (make) => Array.from({ length: pick([0, 1, 2, 3]) }, make);
    const object = (depth) => Object.fromEntries(some(() => [pick(keys), value(depth - 1)]));
    const value = (depth) =>
      depth < 0
        ? pick(scalars)
        : pick([() => pick(scalars), () => some(() => value(depth - 1)), () => object(depth)])();
    const turns = Array.from({ length: 150 }, () => ({
      body: { ...object(3), messages: [] },
      answer: { out: object(3) },
    }));
    const { open, model } = await recordingOf(() => ({
      status: 200,
      body: turns[model.seen.length - 1].answer,
    }));
    const first = open("missing", { vary: ["date"] });
    for (const { body } of turns) await first.post(body);
    const { post } = open("none");
    for (const { body, answer } of turns)
      expect(await (await post(body)).text()).toBe(JSON.stringify(answer));
  });

  test.for([
    ["CRLF and a byte order mark", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["a formatter's layout", (text) => JSON.stringify(JSON.parse(text), null, "\t")],
  ])("loads and takes more turns with %s", async ([, save]) => {
    const { open, file, text } = await recordingOf();
    const prompt = "A line of the prompt é\n".repeat(10);
    await open("missing").ask(prompt);
    writeFileSync(file, save(text()));
    const hadCrlf = text().includes("\r");
    const { ask } = open("missing");
    expect([await ask(prompt), await ask("Two é"), await ask("Three")]).toEqual([
      "Answer 1",
      "Answer 2",
      "Answer 3",
    ]);
    expect(/(?<!\r)\n/.test(text())).toBe(!hadCrlf);
    expect(await open("none").ask("Three")).toBe("Answer 3");
  });

  test.for([
    ["a merge conflict at line 4", (text) => text.replace("    {", "<<<<<<< HEAD\n    {")],
    ["it is not JSON", (text) => text.slice(0, -30)],
    ["it is not JSON", () => ""],
    ["not UTF-8", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ['turns[1] refers to "9/body"', (text) => text.replace('"1/body"', '"9/body"')],
    ["a second turn with the number 1", (text) => text.replace('"turn": 2', '"turn": 1')],
    ["the answer of turn 1 is incomplete", (text) => text.replace('"status"', '"state"')],
    ["a format that this release", (text) => text.replace('"toolmockModel": 1', '"toolmockModel": 2')],
  ])("is left as it is, with an error: %s", async ([cause, damage]) => {
    const { open, file, text, model } = await recordingOf();
    const { ask, verify } = open("missing");
    await ask("One");
    await ask("Two");
    const damaged = Buffer.from(damage(text()));
    writeFileSync(file, damaged);
    for (const mode of ["missing", "none"])
      for (const part of [file, cause, "TOOLMOCK_RECORD=all"]) expect(() => open(mode)).toThrow(part);
    expect(await ask("Three")).toContain(cause);
    expect(verify).toThrow(cause);
    expect([readFileSync(file), model.seen.length]).toEqual([damaged, 2]);
    notes();
    await open("all").ask("One");
    expect(await open("none").ask("One")).toBe("Answer 3");
  });

  test("that is something else is not replaced even in mode all", async () => {
    const { open, file } = await recordingOf();
    writeFileSync(file, '{ "name": "Shop", "tools": {} }');
    expect(() => open("all")).toThrow("is no recording of a model, and was left as it is");
  });

  test("has every turn of processes that share it, and were killed on a stream's last event", async () => {
    const { open, model, file } = await recordingOf(({ prompt }) => ({
      text: prompt,
      send: (response, chunks) => response.write(chunks.join("")),
    }));
    const source = (name) => `
      import { createMocks } from "toolmock";
      import { mockFetch } from "toolmock/fetch";
      import { recordModel } from "toolmock/node";
      const mocks = createMocks();
      recordModel(mocks, "${model.url}", { file: ${JSON.stringify(file)} });
      for (let step = 0; step < 10; step++) {
        const body = JSON.stringify({ stream: true, messages: [{ role: "user", content: "${name}" + step }] });
        const response = await mockFetch(mocks)("${model.url}/v1/chat/completions", { method: "POST", body });
        for await (const chunk of response.body) if (Buffer.from(chunk).includes("[DONE]")) break;
      }
      process.kill(process.pid, "SIGKILL");`;
    const options = { cwd: root, env: { ...process.env, TOOLMOCK_RECORD: "missing" }, stdio: "inherit" };
    const run = (name) =>
      once(spawn(process.execPath, ["--input-type=module", "-e", source(name)], options), "exit");
    expect(await Promise.all(["a", "b"].map(run))).toEqual([
      [null, "SIGKILL"],
      [null, "SIGKILL"],
    ]);
    const { post } = open("none");
    for (const content of model.seen.map(({ body }) => body.messages[0].content))
      expect(await (await post({ stream: true, messages: [user(content)] })).text()).toContain(
        `"${content}"`,
      );
    expect(model.seen).toHaveLength(20);
  });
});
