// From a key press to the next painted frame in Chromium, in a library of 1,000 sets.

import { fromRoot } from "../scripts/lib/shell.mjs";
import { launchChromium, serveFolder } from "../tests/support/browser.js";
import { casesOf, indexes } from "./support/workload.js";

const SETS = 1000;
const TYPED = "set 12 of the library, typed on";
/** About the pace of a quick typist. */
const KEY_MS = 120;

/**
 * @param {string} name
 * @param {number} tools
 * @param {number} cases
 */
function setOf(name, tools, cases) {
  return {
    name,
    tools: Object.fromEntries(indexes(tools).map((index) => [`tool_${index}`, { cases: casesOf(cases) }])),
  };
}

function files() {
  const contents = [
    ...indexes(SETS - 1).map((index) => setOf(`Set ${index}`, 3, 4)),
    setOf("Large", 20, 50),
    ...indexes(100).map((index) => ({
      scenario: `Talk ${index}`,
      sets: indexes(5).map((each) => `${index * 5 + each}.json`),
    })),
  ];
  return contents.map((content, index) => ({
    path: `${index}.json`,
    text: JSON.stringify(content, null, 2),
    revision: "1",
    updated: index,
  }));
}

/** Runs in the page. A task queued from an animation frame runs once that frame is painted. */
const RECORDER = `window.times = [];
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => times.push(performance.now() - timeStamp);
    port2.postMessage(0);
  }), true);`;

const OPENER = `(async () => {
  const files = await (await fetch("/files.json")).json();
  const start = performance.now();
  const library = Object.assign(document.querySelector("toolmock-library"), { storage: { list: async () => files } });
  while (!library.shadowRoot.querySelector("toolmock-file-list")) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
})()`;

export default async function library() {
  const site = await serveFolder(fromRoot("dist"), {
    "/index.html": `<!doctype html><script type="module" src="/esm/editor.js"></script>
      <input aria-label="Bare"><toolmock-library style="height: 95vh"></toolmock-library>`,
    "/files.json": JSON.stringify(files()),
  });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
    /** @param {string} name */
    const press = (name) => page.getByRole("button", { name, exact: true }).first().click();

    /**
     * @param {string} title
     * @param {string} label
     */
    async function typeIn(title, label) {
      await page.getByLabel(label, { exact: true }).filter({ visible: true }).first().focus();
      await page.evaluate("times.length = 0");
      await page.keyboard.type(TYPED, { delay: KEY_MS });
      await page.waitForFunction(`times.length === ${TYPED.length}`);
      const times = /** @type {number[]} */ (await page.evaluate("times")).toSorted((a, b) => a - b);
      const figures = [times[times.length >> 1], times.at(-1)].map((time) =>
        `${time?.toFixed(1)} ms`.padStart(10),
      );
      console.log(`  ${title.padEnd(44)}${figures.join("")}`);
    }

    await page.goto(site.url);
    await page.evaluate(RECORDER);
    console.log(`\nA library of 1,000 sets shows after ${Math.round(await page.evaluate(OPENER))} ms.`);
    console.log(`${"A keystroke repaints after".padEnd(46)}    median   slowest`);
    await typeIn("a bare input, for comparison", "Bare");
    await press("Filter");
    await typeIn("the filter", "Name contains");
    await press("Large");
    await typeIn("the name of a set of 20 tools of 50 cases", "Set name");
    await press("Back to the library");
    await press("Discard changes");
    await page.getByRole("tab", { name: "Conversations" }).click();
    await press("Talk 99");
    await typeIn("a conversation's name", "Conversation name");
    await press("Add from the library");
    await typeIn("the search for a set to add", "Search sets");
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}
