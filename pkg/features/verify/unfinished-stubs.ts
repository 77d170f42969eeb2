import type { Verification } from "./types.js";

export const unfinishedStubs: Verification = {
  options: [],
  problems: ({ startedStubs = [] }) =>
    startedStubs
      .filter(({ isFinished }) => !isFinished)
      .map(
        ({ tool, place }) =>
          `The stub of ${JSON.stringify(tool)} at ${place} has no answer, so it took no call.\n` +
          "End it with .reply() or .respond().",
      ),
};
