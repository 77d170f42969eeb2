import { loadMocks } from "toolmock/node";
import { expect, test } from "vitest";
import { eventually } from "../support/www.js";
import {
  answering,
  button,
  choose,
  dialogOf,
  field,
  listed,
  save,
  setNamed,
  tab,
  useLibrary,
} from "./support.js";

const { openProject } = useLibrary();

const SETS = {
  "sets/usual.json": setNamed("Usual", { search: answering("usual"), book: { cases: [] } }),
  "sets/busy.json": setNamed("Busy", { search: answering("busy") }),
};

async function conversations(files = {}, name) {
  const running = await openProject({ ...SETS, ...files });
  const { page } = running;
  await tab(page, "Conversations").click();
  await button(page, name ?? "New conversation").click();
  return { ...running, sets: page.getByRole("region", { name: "Sets" }) };
}

async function addFromLibrary(page, scope, name) {
  await button(scope, "Add from the library").click();
  await field(page, "Search sets").fill(name);
  await page.keyboard.press("Enter");
  await button(scope, `Edit ${name}`).waitFor();
}

test("one built by clicks has its sets in order, its steps and its policies", async () => {
  const { page, sets, at } = await conversations();
  await field(page, "Conversation name").fill("Rush hour");
  await addFromLibrary(page, sets, "Usual");
  await addFromLibrary(page, sets, "Busy");
  await button(page, "Move Busy up").click();
  await eventually(() => page.locator("button:focus").getAttribute("aria-label")).toBe("Move Busy up");

  await button(page, "Add step").click();
  await field(page, "Step name").fill("calm");
  const step = page.getByRole("group", { name: "Step 1" });
  await addFromLibrary(page, step, "Usual");
  await button(step, "Add its own set").click();
  await field(page, "Set name").fill("Only here");
  await button(page, "Back to the conversation").click();
  await button(step, "Edit Only here").waitFor();

  await field(page, "Policy for book").selectOption("live");
  await page.getByText("May change real data").waitFor();
  await field(page, "Another tool's name").fill("__proto__");
  await page.keyboard.press("Enter");
  await field(page, "Policy for __proto__").selectOption("respond");
  await button(page, "Edit response for __proto__").click();
  await dialogOf(page).getByRole("textbox", { name: "Response body" }).fill("09:30");
  await button(page, "Done").click();
  await save(page);

  const mocks = loadMocks(at("rush-hour.json"));
  expect(mocks.match("search").set).toBe("Busy");
  mocks.step("calm");
  expect(mocks.explain("none").trace.map(({ set }) => set)).toEqual(["Usual", "Only here", "Busy", "Usual"]);
  expect(["book", "__proto__", "other"].map((tool) => mocks.match(tool).outcome)).toEqual([
    "live",
    "policy",
    "blocked",
  ]);
  expect(mocks.match("__proto__").response.body).toBe("09:30");
});

test("editing its own set changes only what was touched, and is one step to undo", async () => {
  const text =
    '{"scenario": "Talk",\r\n "sets": [ {"name":"Own",   "tools": {"n": {"otherwise": {"json": 1.50}}}} ], "meta": [1e3]}';
  const { page, read } = await conversations({ "talk.json": text }, "Talk");
  await button(page, "Edit Own").click();
  await field(page, "Set name").fill("Own $& set");
  await save(page);
  expect(read("talk.json")).toBe(text.split("Own").join("Own $& set"));
  await button(page, "Back to the conversation").click();
  await button(page, "Undo").click();
  await save(page);
  expect(read("talk.json")).toBe(text);
  await button(page, "Redo").click();
  await button(page, "Edit Own $& set").waitFor();
});

test("paths are written from its own folder, and one that leads outside is kept", async () => {
  const { page, sets, json } = await conversations(
    { "sets/deep/talk.json": { scenario: "Talk", sets: ["../../../shared.json"] } },
    "Talk",
  );
  await sets.getByText("Not found").waitFor();
  await addFromLibrary(page, sets, "Busy");
  await save(page);
  expect(json("sets/deep/talk.json").sets).toEqual(["../../../shared.json", "../busy.json"]);
});

test("steps move and go, policies return to the default, and Back from a set returns here", async () => {
  const talk = {
    scenario: "Talk",
    sets: ["sets/usual.json", "sets/busy.json"],
    steps: [{ name: "a" }, { name: "b" }, { name: "c" }],
    policies: { gone: "live" },
  };
  const { page, json } = await conversations({ "talk.json": talk }, "Talk");
  await button(page, "Move step a down").click();
  await button(page, "Remove step c").click();
  await button(page, "Remove Busy").click();
  await field(page, "Policy for gone").selectOption("");
  await field(page, "Default policy").selectOption("live");
  await button(page, "Edit Usual").click();
  await button(dialogOf(page), "Save").click();
  await button(page, "Back to the conversation").click();
  expect(await field(page, "Conversation name").inputValue()).toBe("Talk");
  expect(json("talk.json")).toEqual({
    ...talk,
    sets: ["sets/usual.json"],
    steps: [{ name: "b" }, { name: "a" }],
    policies: {},
    policy: "live",
  });
});

test("it shows what is wrong with its sets together, and two steps of one name are not saved", async () => {
  const files = {
    "http.json": setNamed("Over HTTP", { search: { kind: "http" } }),
    "mcp.json": setNamed("Over MCP", { search: { kind: "mcp" } }),
    "talk.json": {
      scenario: "Talk",
      sets: ["http.json"],
      steps: [{ name: "a", sets: ["mcp.json"] }, { name: "b" }],
    },
  };
  const { page, json } = await conversations(files, "Talk");
  expect(await page.getByRole("list", { name: "Problems" }).innerText()).toMatch(/“Over MCP”: .*http/);
  await field(page, "Step name").last().fill("a");
  await button(page, "Save").click();
  expect(await dialogOf(page).innerText()).toContain('an earlier step is also named "a"');
  expect(json("talk.json").steps[1].name).toBe("b");
});

test("it is duplicated and deleted from the list, and the library's sets stay", async () => {
  const { page, names } = await openProject({
    ...SETS,
    "talk.json": { scenario: "Talk", sets: ["sets/busy.json", "lost.json"] },
  });
  await tab(page, "Mock sets").press("ArrowRight");
  await page.getByText("1 set not found").waitFor();
  await choose(page, "Actions for Talk", "Duplicate");
  await button(page, "Talk (copy)").waitFor();
  await choose(page, "Actions for Talk", "Delete");
  await button(page, "Delete").click();
  await eventually(() => listed(page)).toEqual(["Talk (copy)"]);
  expect(names()).toEqual(["sets", "sets/busy.json", "sets/usual.json", "talk-copy.json"]);
});

test("a set is edited with the definitions that its own conversation names", async () => {
  const defining = (name) => [{ name, description: `Defined as ${name}`, input_schema: { type: "object" } }];
  const { page } = await conversations(
    {
      "a-tools.json": defining("other"),
      "a.json": { scenario: "Other agent", tools: "a-tools.json" },
      "b-tools.json": defining("search"),
      "b.json": { scenario: "Talk", tools: "b-tools.json", sets: ["sets/busy.json"] },
    },
    "Talk",
  );
  await button(page, "Edit Busy").click();
  await eventually(() => page.getByText("Defined as search").count()).toBe(1);
});
