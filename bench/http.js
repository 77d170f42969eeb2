// One mocked request, from the call to the parsed body, beside the same mock in MSW and in nock.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { ensureNode, ensureNpmPackages, nodeMajors } from "../scripts/lib/setup.mjs";
import { printRatios } from "./support/measure.js";

const RIVALS = ["mockNetwork", "MSW 3", "nock 15"];
const ROUNDS = 3;
const timer = fileURLToPath(new URL("support/http-rival.js", import.meta.url));

export default async function http() {
  ensureNpmPackages("tests/newest");
  // Neither rival runs on Node 20.
  const node = ensureNode(Math.max(...nodeMajors));
  /** @type {Record<string, Record<string, number>>} */
  const best = {};
  // Each mock takes the process's sockets, so each has a process. They take turns, so that noise hits all alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const rival of RIVALS) {
      const times = JSON.parse(execFileSync(node, [timer, rival], { encoding: "utf8" }));
      for (const [title, time] of Object.entries(times)) {
        const ofRequest = (best[title] ??= {});
        ofRequest[rival] = Math.min(ofRequest[rival] ?? Infinity, time);
      }
    }
  }
  for (const [title, times] of Object.entries(best)) printRatios(title, times);
}
