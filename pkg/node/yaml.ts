import { createRequire } from "node:module";
import { toJsonText } from "../base/json-text.js";
import { keysOf } from "../base/pointer.js";
import { limits } from "../engine/rules.js";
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
  let code = "syntax";
  let help = "The file must be one YAML document, saved as UTF-8.";
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    const options = { lineCounter, intAsBigInt: true, merge: true, prettyErrors: false };
    const document = yaml.parseDocument(text, options);
    if (document.errors[0]) throw document.errors[0];
    const runaway = runawayAlias(yaml, document);
    if (runaway) {
      code = "limit";
      help = "This limit is fixed. In OpenAPI, name a shared or recursive part with $ref.";
      const message = `with its aliases written out, the document is over ${limits().documentBytes / 2 ** 20} MiB or has no end`;
      throw new yaml.YAMLParseError([runaway.range![0], runaway.range![1]], "BAD_ALIAS", message);
    }
    const locate = (pointer: string) => {
      const keys = keysOf(pointer);
      while (keys.length > 0 && !document.hasIn(keys)) keys.pop();
      return position((document.getIn(keys, true) as Yaml.Node | undefined)?.range?.[0]);
    };
    const json = toJsonText(document.toJS({ maxAliasCount: -1 }), "The document");
    return { bytes: new TextEncoder().encode(json), locate };
  } catch (error) {
    const { message, pos } = error as Partial<Yaml.YAMLError>;
    const place = { ...topOf(file), ...position(pos?.[0]), setIndex: -1 };
    throw loadError([{ ...place, severity: "error", code, message: message ?? "", help }]);
  }
}

/**
 * The alias at which the document passes the size limit. The library's own guard counts the uses of an anchor, and so
 * refuses a small one that is used often.
 */
function runawayAlias(yaml: typeof Yaml, document: Yaml.Document): Yaml.Alias | undefined {
  const anchorSizes = new Map<string, number>();
  let total = 0;
  let runaway: Yaml.Alias | undefined;
  function measure(node: unknown): void {
    if (yaml.isPair(node)) return [node.key, node.value].forEach(measure);
    if (runaway || !yaml.isNode(node)) return;
    if (yaml.isAlias(node)) {
      total += anchorSizes.get(node.source) ?? 0;
      if (total > limits().documentBytes) runaway = node;
      return;
    }
    const before = total;
    // An alias inside its own anchor has no end.
    if (node.anchor) anchorSizes.set(node.anchor, Infinity);
    // Quotes or brackets, and a comma.
    total += 3;
    if (yaml.isCollection(node)) node.items.forEach(measure);
    else total += node.source?.length ?? 0;
    if (node.anchor) anchorSizes.set(node.anchor, total - before);
  }
  measure(document.contents);
  return runaway;
}
