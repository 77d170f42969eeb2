import { createMocks } from "../api/mocks.js";
import type { Mocks } from "../api/types.js";
import { ToolmockError } from "../base/errors.js";
import { keysOf, pointerTo } from "../base/pointer.js";
import { decodeUtf8, encodeUtf8 } from "../base/text.js";
import type { Diagnostic, Policy } from "../engine/generated/types.js";
import {
  type MockOptions,
  SCENARIO_TABLES,
  type SetInput,
  type WithScenarioTables,
} from "../engine/inputs.js";
import { MockSetError } from "../engine/mock-set-error.js";
import { member, readSpans } from "../engine/spans.js";
import { lint, type LintOptions } from "../features/authoring/lint.js";
import { type FileDiagnostic, loadError, placeInFile, type Position } from "./diagnostics.js";
import { type Document, type MockFile, readToolsFile } from "./documents.js";

/** The loader also takes a policy as the bytes of its JSON, which keeps the numbers of a response as written. */
const asWritten = (json: string) => encodeUtf8(json) as unknown as Policy;

const setsOf = (documents: Document[]) => documents.map(({ set, bytes }) => set ?? bytes);

/** Definitions that are given as text start with a bracket or a brace, or else have several lines. */
function isPath(tools: unknown): tools is string | URL {
  return typeof tools === "string" ? /^\s*[^\s[{][^\n]*$/.test(tools) : tools instanceof URL;
}

/** Set files and at most one scenario, as one conversation. Sets are tried in the order of the files. */
export class MockFiles {
  /** `sets` and `options` are the arguments for `createMocks` or `lint`. */
  readonly sets: SetInput[];
  readonly options: MockOptions & WithScenarioTables;
  readonly #documents: Document[];
  readonly #steps = new Map<string, Document[]>();
  readonly #tools: Document | undefined;
  readonly #problems: FileDiagnostic[];
  readonly #scenario: MockFile["scenario"];
  readonly #overrides: MockOptions;

  /** `overrides` and a `tools` file win over the scenario. `steps` and `policies` are overridden name by name. */
  constructor(files: readonly MockFile[], overrides: MockOptions = {}, tools?: Document) {
    const [first, second] = files.filter(({ scenario }) => scenario);
    if (first && second) {
      const message = `${first.file} and ${second.file} are both scenarios. Give one, with any set files beside it.`;
      throw new ToolmockError("bad-value", message);
    }
    const scenario = first?.scenario;
    this.#scenario = scenario;
    this.#overrides = overrides;
    this.#documents = files.flatMap(({ sets }) => sets);
    this.#problems = files.flatMap(({ problems }) => problems);
    if (isPath(overrides.tools)) this.#tools = readToolsFile(overrides.tools);
    else this.#tools = overrides.tools ? undefined : (tools ?? scenario?.tools);
    for (const [name, sets] of scenario?.steps ?? []) {
      if (!Object.hasOwn(overrides.steps ?? {}, name)) this.#steps.set(name, sets);
    }

    const policy = scenario?.parts.policy;
    const policies = (scenario?.parts.policies ?? []).map((own) => [own.tool, asWritten(own.policy)]);
    const steps = [...this.#steps].map(([name, sets]) => [name, setsOf(sets)]);
    this.sets = setsOf(this.#documents);
    this.options = {
      ...overrides,
      ...(this.#tools && { tools: this.#tools.bytes }),
      steps: { ...Object.fromEntries(steps), ...overrides.steps },
      policy: overrides.policy ?? (policy ? asWritten(policy) : undefined),
      policies: { ...Object.fromEntries(policies), ...overrides.policies },
      now: overrides.now ?? scenario?.parts.now,
      [SCENARIO_TABLES]: scenario?.parts.records.map(({ name, table }) => ({
        name,
        table,
        rows: scenario.rows.get(name)?.bytes,
      })),
    };
  }

  /** Throws `MockSetError`, with every error placed in its file. */
  load(): Mocks {
    if (this.#problems.length > 0)
      throw loadError(this.lint().filter(({ severity }) => severity === "error"));
    try {
      return createMocks(this.sets, this.options);
    } catch (error) {
      throw error instanceof MockSetError
        ? loadError(error.diagnostics.map((found) => this.place(found)))
        : error;
    }
  }

  lint(): FileDiagnostic[] {
    return [...this.#problems, ...lint(this.sets, this.options).map((found) => this.place(found))];
  }

  /** The set that a decision or a diagnostic refers to, if it came from a file. */
  documentOf({ step, setIndex }: { step?: string; setIndex?: number }): Document | undefined {
    return (step === undefined ? this.#documents : this.#steps.get(step))?.[setIndex ?? -1];
  }

  place(diagnostic: Diagnostic): FileDiagnostic {
    const inTools = diagnostic.setIndex < 0 && /^\/tools(\/.*|)$/s.exec(diagnostic.pointer);
    const document = inTools ? this.#tools : this.documentOf(diagnostic);
    if (!document) return this.#placeInScenario(diagnostic);
    const pointer = inTools ? (inTools[1] ?? "") : diagnostic.pointer;
    // The line of a module that made a part of its set is not known, so the message gives the pointer.
    const message = document.set ? `${diagnostic.message} (at ${pointer || "/"})` : diagnostic.message;
    return placeInFile({ ...diagnostic, message, pointer }, document.origin);
  }

  /** Places an error about a table or the clock in the scenario file, unless the options may have caused it. */
  #placeInScenario(diagnostic: Diagnostic): FileDiagnostic {
    const scenario = this.#scenario;
    const [option, table = "", field, ...within] = keysOf(diagnostic.pointer);
    const isOwn =
      option === "now"
        ? this.#overrides.now === undefined
        : option === "records" &&
          scenario?.rows.has(table) &&
          !Object.hasOwn(this.#overrides.records ?? {}, table);
    if (!scenario || !isOwn || diagnostic.setIndex >= 0) return diagnostic;
    const rows = field === "rows" && scenario.rows.get(table);
    if (rows) return placeInFile({ ...diagnostic, pointer: pointerTo(...within) }, rows.origin);
    return placeInFile(
      { ...diagnostic, ...positionIn(scenario.document, diagnostic.pointer) },
      scenario.document.origin,
    );
  }
}

/** Where the value at `pointer`, or else the nearest one around it, starts in a document. */
function positionIn({ bytes }: Document, pointer: string): Position {
  const text = decodeUtf8(bytes);
  let span = readSpans(text);
  for (const key of keysOf(pointer)) span = member(span, key) ?? span;
  const lines = text.slice(0, span?.start ?? 0).split("\n");
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** Lints the set files together and each scenario by itself, so a folder of both can be given at once. */
export function lintMockFiles(
  files: readonly MockFile[],
  overrides?: LintOptions,
  tools?: Document,
): FileDiagnostic[] {
  const sets = files.filter(({ scenario }) => !scenario);
  const scenarios = files.filter(({ scenario }) => scenario).map((file) => [file]);
  const found = [sets, ...scenarios].flatMap((group) => new MockFiles(group, overrides, tools).lint());
  // A set that several scenarios list is reported once.
  const key = ({ file, pointer, code, message }: FileDiagnostic) =>
    JSON.stringify([file, pointer, code, message]);
  return [...new Map(found.map((diagnostic) => [key(diagnostic), diagnostic])).values()];
}
