// Writes a parsed YAML document as JSON text. Going through JavaScript values would lose the spelling of numbers
// and the order of keys.

import type * as Yaml from "yaml";
import { aliasTargets } from "./aliases.js";
import { QUOTE_IT, YamlFault } from "./errors.js";

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** YAML reads these as numbers and drops a sign, but they are most often a postcode or a telephone number. */
const DOUBTFUL_NUMBER = /^([+-]?0\d+|\+\d{7,})$/;

type Member = [key: Yaml.Node, value: unknown];

/** Each key and value starts a line of the JSON, so a diagnostic's line tells where it stands in the YAML. */
export class JsonWriter {
  readonly lines: string[] = [];
  /** For each line, the offset of its key or value in the YAML. */
  readonly offsets: number[] = [];
  readonly #yaml: typeof Yaml;
  readonly #isStrict: boolean;
  readonly #targets: Map<Yaml.Alias, Yaml.Node>;

  /** With `isStrict`, a number that JSON would change is refused. */
  constructor(yaml: typeof Yaml, document: Yaml.Document, isStrict: boolean) {
    this.#yaml = yaml;
    this.#isStrict = isStrict;
    this.#targets = aliasTargets(yaml, document);
    this.#write(document.contents, 0);
  }

  #write(written: unknown, near: number): void {
    const node = this.#resolved(written);
    if (!node) return this.#startLine("null", near);
    if (this.#yaml.isScalar(node)) return this.#startLine(this.#scalar(node), offsetOf(node));
    const isMap = this.#yaml.isMap(node);
    this.#startLine(isMap ? "{" : "[", offsetOf(node));
    const first = this.lines.length;
    const separate = () => {
      if (this.lines.length > first) this.#append(",");
    };
    if (isMap) {
      for (const [name, [key, value]] of this.#members(node)) {
        separate();
        this.#startLine(`${JSON.stringify(name)}:`, offsetOf(key));
        this.#write(value, offsetOf(key));
      }
    } else {
      for (const item of (node as Yaml.YAMLSeq).items) {
        separate();
        this.#write(item, offsetOf(node));
      }
    }
    this.#append(isMap ? "}" : "]");
  }

  /** A map's members. Those that `<<` merges in are added where the map does not have them itself. */
  #members(map: Yaml.YAMLMap): Map<string, Member> {
    const members = new Map<string, Member>();
    const own = new Set<string>();
    for (const pair of map.items) {
      const key = this.#resolved(pair.key) ?? map;
      if (!this.#yaml.isScalar(key)) {
        const help = 'Put a placeholder in quotes, as in "{{name}}": without them YAML reads an object.';
        throw new YamlFault(offsetOf(map), "a key must be text", help);
      }
      const name = typeof key.value === "string" ? key.value : (key.source ?? "");
      if (name === "<<" && key.type === "PLAIN") {
        for (const [merged, member] of this.#merged(pair.value, key))
          if (!members.has(merged)) members.set(merged, member);
      } else if (own.has(name)) {
        const message = `${JSON.stringify(name)} is given twice`;
        throw new YamlFault(offsetOf(key), message, "Remove one, or join the two.", "duplicate-key");
      } else {
        own.add(name);
        members.set(name, [key, pair.value]);
      }
    }
    return members;
  }

  #merged(value: unknown, key: Yaml.Node): [string, Member][] {
    const given = this.#resolved(value);
    return (this.#yaml.isSeq(given) ? given.items : [given]).flatMap((item) => {
      const source = this.#resolved(item);
      if (!this.#yaml.isMap(source))
        throw new YamlFault(offsetOf(key), "<< takes an object, or a list of them", "Write <<: *name.");
      return [...this.#members(source)];
    });
  }

  #resolved(node: unknown): Yaml.Node | undefined {
    if (this.#yaml.isAlias(node)) return this.#targets.get(node);
    return this.#yaml.isNode(node) ? node : undefined;
  }

  #scalar(node: Yaml.Scalar): string {
    const { value, source = "" } = node;
    if (typeof value !== "number" && typeof value !== "bigint")
      return JSON.stringify(typeof value === "object" && value !== null ? source : value);
    if (JSON_NUMBER.test(source)) return source;
    const isFinite = typeof value === "bigint" || Number.isFinite(value);
    if (this.#isStrict && (!isFinite || DOUBTFUL_NUMBER.test(source))) {
      const help = isFinite ? `${QUOTE_IT} If it is a number, write ${value}.` : QUOTE_IT;
      throw new YamlFault(offsetOf(node), `JSON has no number that is spelled ${source}`, help, "bad-value");
    }
    const respelled = source
      .replace(/^\+/, "")
      .replace(/(?<!\d)\./, "0.")
      .replace(/\.(?!\d)/, ".0");
    return JSON_NUMBER.test(respelled) ? respelled : isFinite ? String(value) : "null";
  }

  #startLine(json: string, offset: number): void {
    this.lines.push(json);
    this.offsets.push(offset);
  }

  #append(json: string): void {
    this.lines[this.lines.length - 1] += json;
  }
}

function offsetOf(node: Yaml.Node): number {
  return node.range?.[0] ?? 0;
}
