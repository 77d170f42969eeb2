import { createRequire } from "node:module";
import { unusable } from "../../base/errors.js";
import { encodeUtf8, exactUtf8, withoutBom } from "../../base/text.js";
import { loadError, type Origin, type Position, topOf } from "../diagnostics.js";
import { helpFor, YamlFault } from "./errors.js";
import { JsonWriter } from "./to-json.js";
import type * as Yaml from "yaml";

export function isYamlFile(file: string): boolean {
  return /\.ya?ml$/i.test(file);
}

/** For a command that changes a part of a file. Writing YAML anew would lose its comments and anchors. */
export function refuseToRewriteYaml(file: string, action: string): void {
  if (!isYamlFile(file)) return;
  throw unusable(`${action} changes only JSON files, so that no comment is lost. ${file} was left as it is.`);
}

/**
 * A YAML file's content as JSON. Throws `MockSetError`, placed in the file.
 * With `isStrict`, a number or a tag that JSON would change is refused. Others' documents are read without it.
 */
export function yamlAsJson(
  bytes: Uint8Array,
  file: string,
  isStrict: boolean,
): { bytes: Uint8Array; origin: Origin } {
  // Loaded here, as most runs need no YAML and the library is slow to start.
  const yaml = createRequire(import.meta.url)("yaml") as typeof Yaml;
  const lineCounter = new yaml.LineCounter();
  const positionAt = (offset = 0): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: line || 1, column: col || 1 };
  };
  try {
    // `JsonWriter` finds repeated keys itself, because the library's check takes quadratic time.
    const options = { lineCounter, intAsBigInt: true, prettyErrors: false, uniqueKeys: false };
    const document = yaml.parseDocument(utf8(bytes), options);
    const unknownTags = document.warnings.filter(({ code }) => isStrict && code === "TAG_RESOLVE_FAILED");
    const [error] = [...document.errors, ...unknownTags];
    // The library catches its own stack overflow, and reports it with this code.
    if (document.errors.some(({ code }) => code === "RESOURCE_EXHAUSTION")) throw new RangeError();
    if (error) throw new YamlFault(error.pos[0], messageOf(error), helpFor(error.code));
    const { lines, offsets } = new JsonWriter(yaml, document, isStrict);
    const origin = { ...topOf(file), inSource: (line: number) => positionAt(offsets[line - 1]) };
    return { bytes: encodeUtf8(lines.join("\n")), origin };
  } catch (error) {
    // The library and the writer both descend by recursion.
    const tooDeep = new YamlFault(0, "the document nests too deeply", "Nest it less deeply.", "limit");
    const fault = error instanceof RangeError ? tooDeep : error;
    if (!(fault instanceof YamlFault)) throw error;
    const { offset, message, help, code } = fault;
    throw loadError([
      { file, pointer: "", ...positionAt(offset), setIndex: -1, severity: "error", code, message, help },
    ]);
  }
}

function messageOf({ code, message }: Yaml.YAMLError): string {
  // The library's own message for this error is advice to a programmer.
  return code === "MULTIPLE_DOCS" ? "the file holds more than one YAML document" : message;
}

function utf8(bytes: Uint8Array): string {
  const text = exactUtf8(bytes);
  if (text === undefined) throw new YamlFault(0, "the file is not UTF-8", "Save it as UTF-8.");
  return withoutBom(text);
}
