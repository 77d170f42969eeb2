import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";

const markdownIn = (folder) =>
  readdirSync(fromRoot(folder), { recursive: true })
    .filter((name) => name.endsWith(".md") && !/(^|\/)(node_modules|\.[^/]*)\//.test(name))
    .map((name) => join(folder, name));

const pages = ["README.md", "CHANGELOG.md", ...markdownIn("docs"), ...markdownIn("examples")];

const proseOf = (page) => readFileSync(fromRoot(page), "utf8").replaceAll(/^ *```.*?^ *```/gms, "");

/** The anchors that GitHub gives a page's headings. A repeated heading gets a number. */
function anchorsOf(page) {
  const anchors = new Set();
  for (const [, heading] of proseOf(page).matchAll(/^#+ (.*)/gm)) {
    const slug = heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let count = 1; anchors.has(anchor); count++) anchor = `${slug}-${count}`;
    anchors.add(anchor);
  }
  return anchors;
}

function relativeLinksOf(page) {
  const prose = proseOf(page).replaceAll(/`[^`\n]*`/g, "");
  return Array.from(prose.matchAll(/\]\(([^)\s]+)\)/g), ([, link]) => link).filter(
    (link) => !URL.canParse(link),
  );
}

function resolves(page, link) {
  const [path, anchor] = link.split("#");
  const target = path === "" ? page : join(dirname(page), path);
  return existsSync(fromRoot(target)) && (anchor === undefined || anchorsOf(target).has(anchor));
}

test.for(pages)("every relative link in %s leads to a file and a heading that exist", (page) => {
  expect(relativeLinksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test("the manual's contents page links to every other page", () => {
  const listed = relativeLinksOf("docs/README.md").map((link) => join("docs", link));
  expect(markdownIn("docs").filter((page) => !listed.includes(page))).toEqual(["docs/README.md"]);
});
