import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Mocks } from "../../api/types.js";
import { mergeReports } from "../../features/evidence/merge.js";
import type { EvidenceReport } from "../../features/evidence/types.js";
import { writeAtomically, writeError } from "../../node/atomic-write.js";
import { type FilePath, pathText } from "../../node/read-file.js";

/** By test file, which may call `mocksPerTest` in several describe blocks. */
const written = new Map<string, number>();

/** The evidence of the tests that one `mocksPerTest` covers. It does nothing unless a folder is named. */
export class ReportFile {
  readonly #folder: string | undefined;
  #report: EvidenceReport = mergeReports([]);

  constructor(folder: FilePath | false | undefined = process.env["TOOLMOCK_REPORT_DIR"]) {
    if (folder !== false && folder !== undefined && typeof folder !== "string" && !folder?.href) {
      throw new TypeError("reportDir takes a folder's path or URL, or false.");
    }
    this.#folder = folder ? resolve(pathText(folder)) : undefined;
  }

  add(fork: Mocks): void {
    if (this.#folder) this.#report = mergeReports([this.#report, fork.report()]);
  }

  /** It is named after the test file, so workers never share one and a second run replaces the first's. */
  write(testFile: string = "tests"): void {
    if (!this.#folder || this.#report.runs === 0) return;
    const number = (written.get(testFile) ?? 0) + 1;
    written.set(testFile, number);
    const hash = createHash("sha256").update(relative("", testFile)).digest("hex").slice(0, 12);
    try {
      mkdirSync(this.#folder, { recursive: true });
    } catch (cause) {
      throw writeError(this.#folder, cause);
    }
    const file = join(this.#folder, `${basename(testFile)}.${hash}.${number}.json`);
    writeAtomically(file, `${JSON.stringify(this.#report)}\n`, { overwrite: true });
  }
}
