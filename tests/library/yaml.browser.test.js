import { expect, test } from "vitest";
import { eventually } from "../support/www.js";
import {
  button,
  choose,
  dialogOf,
  downloaded,
  field,
  listed,
  save,
  setNamed,
  tab,
  useLibrary,
} from "./support.js";

const { openProject } = useLibrary();

const cold = `# Oslo in January
name: Cold week
tools:
  forecast:
    cases:
      - when: { city: Oslo }
        respond: { json: { celsius: -3.0 } }
`;
const files = {
  "cold.yaml": cold,
  "talk.yml": "scenario: Winter\nsets: [cold.yaml, warm.json] # in this order\n",
  "warm.json": setNamed("Warm"),
  "broken.yaml": "name: Broken\n\ntools:\n  t:\n    cases: 5\n",
  "compose.yaml": "name: app\nservices: {}\n",
};

test("a YAML set can be tried but not changed, says why, and exports with its comments", async () => {
  const { page, read, names, json } = await openProject(files);
  await eventually(async () => (await listed(page)).toSorted()).toEqual(["Broken", "Cold week", "Warm"]);
  await button(page, "Broken").click();
  expect(await dialogOf(page).innerText()).toContain("Line 5");
  await button(dialogOf(page), "Close").last().click();
  await button(page, "Cold week").click();
  await page.getByText("would lose its comments").waitFor();
  expect(await field(page, "Value").isEditable()).toBe(false);
  await button(page, "Remove condition 1").click();
  await page.getByText("That change was not made").waitFor();
  await button(page, "Example").click();
  expect(await page.locator(".output").innerText()).toContain("-3.0");
  const { name, bytes } = await downloaded(page, () => choose(page, "More for this set", "Export"));
  expect([name, bytes.toString()]).toEqual(["cold.yaml", cold]);

  await button(page, "Edit a JSON copy").click();
  await eventually(() => field(page, "Set name").inputValue()).toBe("Cold week (copy)");
  await field(page, "Value").fill("Bergen");
  await save(page);
  expect(json("cold-week-copy.json").tools.forecast.cases[0].when).toEqual({ city: "Bergen" });
  expect([read("cold.yaml"), names().length]).toEqual([cold, 6]);
});

test("on a phone, a read-only set has its tools and its tables on a line each", async () => {
  const { page } = await openProject({ "cold.yaml": `${cold}records: { cities: {} }\n` });
  await page.setViewportSize({ width: 390, height: 800 });
  await button(page, "Cold week").click();
  const strip = page.getByRole("navigation", { name: "Tools and tables" });
  const leftOf = async (role, index) => (await strip.getByRole(role).nth(index).boundingBox()).x;
  expect(await leftOf("heading", 1)).toBe(await leftOf("heading", 0));
  expect(await leftOf("list", 1)).toBe(await leftOf("list", 0));
});

test("a YAML conversation is shown with its sets, and left as it is", async () => {
  const { page, read, names } = await openProject(files);
  await tab(page, "Conversations").click();
  await button(page, "Winter").click();
  await button(page, "Edit Cold week").waitFor();
  await button(page, "Remove Warm").click();
  await page.getByText("That change was not made").waitFor();
  await button(page, "Back to the library").click();
  await tab(page, "Mock sets").click();
  await choose(page, "Actions for Warm", "Delete");
  await page.getByText("It is read-only, and is left as it is").waitFor();
  await button(page, "Detach and delete").click();
  await eventually(names).not.toContain("warm.json");
  expect(read("talk.yml")).toBe(files["talk.yml"]);
});

test("a set whose table comes from its conversation opens and saves", async () => {
  const cases = [{ find: { from: "jobs", key: "{{id}}" }, respond: { json: "{{$record}}" } }];
  const talk = { scenario: "Talk", sets: ["shop.json"], records: { jobs: { rows: [{ id: 1 }] } } };
  const { page, json } = await openProject({
    "shop.json": setNamed("Shop", { get: { cases } }),
    "talk.json": talk,
  });
  await button(page, "Shop").click();
  await field(page, "Label").fill("Found");
  await save(page);
  expect(json("shop.json").tools.get.cases).toEqual([{ label: "Found", ...cases[0] }]);
  await button(page, "Back to the library").click();
  await tab(page, "Conversations").click();
  await button(page, "Talk").click();
  await page.getByText("also gives the table “jobs”").waitFor();
  expect(await page.getByRole("list", { name: "Problems" }).count()).toBe(0);
});
