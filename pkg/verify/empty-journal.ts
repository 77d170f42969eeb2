import type { Verification } from "./types.js";

const PROBLEM = `No call reached these mocks.
That usually means that the tools are bound to other mocks, such as those that these were forked from.
If no call is expected, pass { allowNoCalls: true } to verify(), or under mocksPerTest to verifyWith().`;

export const emptyJournal: Verification = {
  options: ["allowNoCalls"],
  problems: ({ journal }, { allowNoCalls }) => (journal.total === 0 && !allowNoCalls ? [PROBLEM] : []),
};
