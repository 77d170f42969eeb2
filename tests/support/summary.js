// A Vitest reporter that ends `npm test`: what did not run and why, and then the totals.

import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { fromRoot, root } from "../../scripts/lib/shell.mjs";
import { isQuickRun, leftOutOfQuick } from "./quick.js";

const RUST_LEFT_OUT =
  "Left out, because they must be compiled first: the Rust tests (npm test -- rust wasm).";

const indented = (lines) => lines.map((line) => `  ${line}`);

function leftOut() {
  const files = readdirSync(fromRoot("tests"), { recursive: true })
    .filter((file) => !file.startsWith("newest"))
    .toSorted();
  return leftOutOfQuick.flatMap(({ suffix, reason }) => [
    `Left out, because ${reason} (tests/**/*${suffix}):`,
    ...indented(files.filter((file) => file.endsWith(suffix))),
  ]);
}

/** Vitest marks a test as skipped when a hook around it fails. */
const hookFailed = ({ parent }) => parent !== undefined && (parent.errors().length > 0 || hookFailed(parent));

function whySkipped(test) {
  if (hookFailed(test)) return "the set-up of its suite failed";
  return test.result().note ?? "no reason was given";
}

function skippedByReason(tests) {
  const reasons = new Set(tests.map(whySkipped));
  return [...reasons].flatMap((reason) => [
    `Skipped, because ${reason}:`,
    ...indented(
      tests
        .filter((test) => whySkipped(test) === reason)
        .map((test) => `${relative(root, test.module.moduleId)} > ${test.fullName}`),
    ),
  ]);
}

export default class Summary {
  onTestRunEnd(modules, unhandledErrors) {
    const [passed, failed, skipped] = ["passed", "failed", "skipped"].map((state) =>
      modules.flatMap((module) => [...module.children.allTests(state)]),
    );
    // A file that does not load, a failed hook and a stray error each count as a failure, though no test failed.
    const brokenSuites = modules
      .flatMap((module) => [module, ...module.children.allSuites()])
      .filter((suite) => suite.errors().length > 0);
    const failures = failed.length + brokenSuites.length + unhandledErrors.length;
    const lines = [
      ...(isQuickRun ? [RUST_LEFT_OUT, ...leftOut()] : []),
      ...skippedByReason(skipped),
      `${passed.length} passed, ${failures} failed, ${skipped.length} skipped`,
    ];
    console.log(lines.join("\n"));
  }
}
