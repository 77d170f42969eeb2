import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { reportOfRun } from "../../api/runs.js";
import { mergeReports } from "../../features/evidence/merge.js";
import type { EvidenceReport, FailedTest } from "../../features/evidence/types.js";
import { writeAtomically, writeError } from "../../node/atomic-write.js";
import { type FilePath, pathText } from "../../node/read-file.js";
import type { Session } from "../../session/session.js";

/** How many reports each test file has written. A file may call `mocksPerTest` in several describe blocks. */
const written = new Map<string, number>();

const MAX_UNMERGED = 20;

/** The evidence of the tests that one `mocksPerTest` covers. It does nothing unless a folder is named. */
export class ReportFile {
  readonly #folder: string | undefined;
  #reports: EvidenceReport[] = [];
  readonly #failures = new Map<object, FailedTest>();

  constructor(folder: FilePath | false | undefined = process.env["TOOLMOCK_REPORT_DIR"]) {
    if (folder !== false && folder !== undefined && typeof folder !== "string" && !folder?.href) {
      throw new TypeError("reportDir takes a folder's path or URL, or false.");
    }
    this.#folder = folder ? resolve(pathText(folder)) : undefined;
  }

  /** Adds the evidence of a run that has ended. */
  add(session: Session): void {
    if (!this.#folder) return;
    this.#reports.push(reportOfRun(session));
    if (this.#reports.length >= MAX_UNMERGED) this.#reports = [mergeReports(this.#reports)];
  }

  /** A retry replaces what an earlier attempt at the same test left. */
  setFailure(test: object, failure: FailedTest | undefined): void {
    if (failure) this.#failures.set(test, failure);
    else this.#failures.delete(test);
  }

  /** The report is named after the test file, so workers never share one, and a second run replaces the first run's. */
  write(testFile: string = "tests"): void {
    if (!this.#folder || this.#reports.length === 0) return;
    const failures = { ...mergeReports([]), failedTests: [...this.#failures.values()] };
    const report = mergeReports([...this.#reports, failures]);
    const number = (written.get(testFile) ?? 0) + 1;
    written.set(testFile, number);
    const hash = createHash("sha256").update(relative("", testFile)).digest("hex").slice(0, 12);
    try {
      mkdirSync(this.#folder, { recursive: true });
    } catch (cause) {
      throw writeError(this.#folder, cause);
    }
    const file = join(this.#folder, `${basename(testFile)}.${hash}.${number}.json`);
    writeAtomically(file, `${JSON.stringify(report)}\n`, { overwrite: true });
  }
}
