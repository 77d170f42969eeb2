import type * as Yaml from "yaml";
import { limits } from "../../engine/rules.js";
import { QUOTE_IT, YamlFault } from "./errors.js";

/** What a key or value adds to the JSON beyond its own text, at least: a line end, a comma, and quotes or brackets. */
const PUNCTUATION = 4;

/**
 * The node that each alias stands for. It refuses a document that is too large with its aliases written out.
 * The library's own guard counts uses and not size, and its look-up searches the whole document each time.
 */
export function aliasTargets(yaml: typeof Yaml, document: Yaml.Document): Map<Yaml.Alias, Yaml.Node> {
  const targets = new Map<Yaml.Alias, Yaml.Node>();
  const anchors = new Map<string, { node: Yaml.Node; size: number }>();
  let total = 0;

  function follow(alias: Yaml.Alias): void {
    const anchor = anchors.get(alias.source);
    const offset = alias.range?.[0] ?? 0;
    if (!anchor) {
      const message = `*${alias.source} is an alias, but no anchor &${alias.source} comes before it`;
      throw new YamlFault(offset, message, QUOTE_IT);
    }
    targets.set(alias, anchor.node);
    total += anchor.size;
    if (total <= limits().documentBytes) return;
    const message = `with its aliases written out, the document is over ${limits().documentBytes / 2 ** 20} MiB or has no end`;
    const help = "This limit is fixed. In OpenAPI, name a shared or recursive part with $ref.";
    throw new YamlFault(offset, message, help, "limit");
  }

  function measure(node: unknown): void {
    if (yaml.isPair(node)) return [node.key, node.value].forEach(measure);
    if (yaml.isAlias(node)) return follow(node);
    if (!yaml.isScalar(node) && !yaml.isCollection(node)) return;
    const before = total;
    // The size stays infinite while the node is measured, because an alias inside its own anchor expands without end.
    const anchor = { node, size: Infinity };
    if (node.anchor) anchors.set(node.anchor, anchor);
    total += PUNCTUATION;
    if (yaml.isCollection(node)) node.items.forEach(measure);
    else total += node.source?.length ?? 0;
    anchor.size = total - before;
  }

  measure(document.contents);
  return targets;
}
