import { createRequire } from "node:module";
import { toJsonText } from "../base/json-text.js";
import { keysOf } from "../base/pointer.js";
import { loadError, topOf } from "./diagnostics.js";
import type { Document } from "./documents.js";
import type * as Yaml from "yaml";

/** A YAML file's content as JSON. Throws `MockSetError`, placed in the file. */
export function yamlAsJson(bytes: Uint8Array, file: string): Omit<Document, "origin"> {
  // Loaded here, as most runs need no YAML and the library is slow to start.
  const yaml = createRequire(import.meta.url)("yaml") as typeof Yaml;
  const lineCounter = new yaml.LineCounter();
  const position = (offset = 0) => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: line || 1, column: col || 1 };
  };
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    const options = { lineCounter, intAsBigInt: true, merge: true, prettyErrors: false };
    const document = yaml.parseDocument(text, options);
    if (document.errors[0]) throw document.errors[0];
    const locate = (pointer: string) => {
      const keys = keysOf(pointer);
      while (keys.length > 0 && !document.hasIn(keys)) keys.pop();
      return position((document.getIn(keys, true) as Yaml.Node | undefined)?.range?.[0]);
    };
    return { bytes: new TextEncoder().encode(toJsonText(document.toJS(), "The document")), locate };
  } catch (error) {
    const { message, pos } = error as Partial<Yaml.YAMLError>;
    const place = { ...topOf(file), ...position(pos?.[0]), setIndex: -1 };
    const help = "The file must be one YAML document, saved as UTF-8.";
    throw loadError([{ ...place, severity: "error", code: "syntax", message: message ?? "", help }]);
  }
}
