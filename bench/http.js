// One mocked fetch, from the call to the parsed body, beside the same mock in MSW and in nock.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { printRatios } from "./support/measure.js";

const RIVALS = ["mockFetch", "MSW", "nock"];
const ROUNDS = 3;
const timer = fileURLToPath(new URL("support/fetch-rival.js", import.meta.url));

export default async function http() {
  /** @type {Record<string, Record<string, number>>} */
  const best = {};
  // MSW and nock both replace the global fetch, so each has a process. They take turns, so that noise hits all alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const rival of RIVALS) {
      const times = JSON.parse(execFileSync(process.execPath, [timer, rival], { encoding: "utf8" }));
      for (const [title, time] of Object.entries(times)) {
        const ofRequest = (best[title] ??= {});
        ofRequest[rival] = Math.min(ofRequest[rival] ?? Infinity, time);
      }
    }
  }
  for (const [title, times] of Object.entries(best)) printRatios(title, times);
}
