// What `npm start` runs: two layered sets answer three calls, and explain why they cannot answer a fourth.

import { loadMocks } from "toolmock/node";

const mocks = loadMocks([
  new URL("library/branch-closed.json", import.meta.url),
  new URL("library/usual.json", import.meta.url),
]);

function show(heading, tool, args) {
  const { set, response } = mocks.call(tool, args);
  console.log(`\n${heading}\n  ${tool}(${JSON.stringify(args)})`);
  if (response) console.log(`  -> ${response.output}\n     from the set "${set}"`);
  else console.log(`\n${mocks.explain(tool, args).text.replaceAll(/^(?=.)/gm, "  ")}`);
}

show("A hit. Letter case is ignored.", "search_catalog", { title: "A WIZARD OF EARTHSEA" });
show("The first set answers what it has a case for.", "borrow", {
  bookId: "b12",
  days: 14,
  branch: "Harbour",
});
show("Other calls fall through to the second.", "borrow", { bookId: "b12", days: 14, branch: "Central" });
show("A miss is blocked, and explains itself.", "borrow", { book_id: "b12", days: 14, branch: "Central" });
