// Finds the recorder of a file that the user named, or of a test's own file, which it prunes when the test ends.

import { createHash } from "node:crypto";
import { join, parse } from "node:path";
import type { Varying } from "../../engine/model-recording.js";
import { ModelFile } from "../../node/model-file.js";
import type { RecordSetting } from "../../node/record-mode.js";
import type { RunningTest } from "../../session/run.js";
import { Recorder } from "./recorder.js";

interface OpenFile {
  recorder: Recorder;
  /** The mode and `vary`, as text. A call with other settings gets another recorder. */
  settings: string;
  /** The tests that own the file and have not ended. Nested calls of `mocksPerTest` see one test as several. */
  owners: Set<RunningTest>;
  hasPassed: boolean;
}

/** Calls that mean the same file share a recorder, so the file is read once and a request is asked once. */
const openFiles = new Map<string, OpenFile>();

function open(path: string, vary: readonly Varying[], setting: RecordSetting): OpenFile {
  const settings = JSON.stringify([setting, vary.map(String)]);
  const known = openFiles.get(path);
  if (known?.settings === settings) return known;
  const recorder = new Recorder(new ModelFile(path, vary, setting.mode), setting, known?.recorder.usedTurns);
  if (known) return Object.assign(known, { recorder, settings });
  const opened = { recorder, settings, owners: new Set<RunningTest>(), hasPassed: true };
  openFiles.set(path, opened);
  return opened;
}

/** Throws at once if the file is damaged. */
export function namedRecorder(path: string, vary: readonly Varying[], setting: RecordSetting): Recorder {
  const { recorder } = open(path, vary, setting);
  recorder.file.recording();
  return recorder;
}

/** `host` is given for each model of a test but the first, whose file has the test's name alone. */
export function testsOwnRecorder(
  test: RunningTest,
  host: string | undefined,
  vary: readonly Varying[],
  setting: RecordSetting,
): Recorder {
  const path = testsOwnPath(test, host);
  const opened = open(path, vary, setting);
  if (opened.owners.has(test)) return opened.recorder;
  opened.owners.add(test);
  test.onEnd((outcome) => {
    opened.hasPassed &&= outcome === "passed";
    opened.owners.delete(test);
    if (opened.owners.size > 0) return;
    openFiles.delete(path);
    const { file, usedTurns, isComplete } = opened.recorder;
    if (opened.hasPassed && isComplete) file.keepOnly(usedTurns);
    file.close();
  });
  return opened.recorder;
}

/** Beside the test file, as snapshots are. The hash tells apart names that have the same slug. */
function testsOwnPath({ file, name, occurrence }: RunningTest, host: string | undefined): string {
  const { dir, name: fileName } = parse(file);
  const hash = createHash("sha256").update(`${occurrence} ${name}`).digest("hex").slice(0, 6);
  const suffix = host === undefined ? "" : `.${slugOf(host)}`;
  return join(dir, "__models__", fileName, `${slugOf(name) || "test"}-${hash}${suffix}.json`);
}

function slugOf(name: string): string {
  const words = name.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return words.join("-").slice(0, 60).replace(/-$/, "");
}
