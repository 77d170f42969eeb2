// The lock that processes take before they save a recording that they share.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { loadMocks } from "toolmock/node";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../support/cli.js";
import { recordInCi } from "../support/record-in-ci.js";

recordInCi();

/** A recorder that sends itself `signal` while it holds the lock: `onRedact` runs inside the save. */
const recorder = (file, id, signal) => [
  "--input-type=module",
  "-e",
  `import { writeSync } from "node:fs";
   import { loadMocks } from "toolmock/node";
   const [file, id, signal] = process.argv.slice(1);
   const onRedact = () => signal && (writeSync(1, "inside"), process.kill(process.pid, signal));
   await loadMocks([], { recordMissing: { file, onRedact } }).fn("get", () => ({ password: "hunter22" }))({ id });`,
  file,
  id,
  signal,
];

test("the lock of a process that was killed is taken at once", () => {
  const folder = folderWith({});
  const file = join(folder, "set.json");
  spawnSync(process.execPath, recorder(file, "killed", "SIGKILL"));
  expect(readdirSync(folder)).toContain(".set.json.lock");
  const { status, stderr } = spawnSync(process.execPath, recorder(file, "next", ""), { encoding: "utf8" });
  expect([status, stderr, readdirSync(folder)]).toEqual([0, "", ["set.json"]]);
}, 60_000);

test("the lock of a process that is only paused is waited for, with a note", async () => {
  const file = join(folderWith({}), "set.json");
  const paused = spawn(process.execPath, recorder(file, "paused", "SIGSTOP"));
  onTestFinished(() => paused.kill("SIGKILL"));
  await once(paused.stdout, "data");
  const waiting = spawn(process.execPath, recorder(file, "waiting", ""));
  expect(String(await once(waiting.stderr, "data"))).toContain(`locked by process ${paused.pid}`);
  paused.kill("SIGCONT");
  await Promise.all([once(paused, "exit"), once(waiting, "exit")]);
  const outcomes = ["paused", "waiting"].map((id) => loadMocks(file).match("get", { id }).outcome);
  expect(outcomes).toEqual(["case", "case"]);
}, 60_000);
