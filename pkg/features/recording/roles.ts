// Guesses from a call's method and its tool's name whether it writes, and what it is about. Only the order of a
// recording rests on this. What may be called for real is the engine's to say.

import type { RecordedCall } from "./recorded-call.js";

export type Role = "reads" | "writes" | "either";

const wordSet = (words: string) => new Set(words.split(" "));
const READING_VERBS = wordSet("get search find fetch lookup show describe poll sleep wait think calculate");
/** After another word these are nouns, as in `shuffle_list` and `flag_as_read`. */
const READING_OR_NOUN = wordSet("list read view check");
const WRITING_VERBS = wordSet(
  "add append approve assign book cancel change clear close create delete edit exchange insert mark merge modify " +
    "move pay post put refund reject remove rename replace reset return save send set submit toggle update write",
);

/** A definition or a method decides. Without either, a GraphQL operation or the verbs in the tool's name do. */
export function roleOf({
  tool,
  writes,
  request,
  args,
}: Pick<RecordedCall, "tool" | "writes" | "request" | "args">): Role {
  if (writes === false) return "reads";
  if (request && request.method !== "POST") return "writes";
  const operation = request && /"query":"(?:\s|\\[nrt])*(mutation\b|query\b|\{)/.exec(args)?.[1];
  if (operation) return operation === "mutation" ? "writes" : "reads";
  const words = wordsOf(tool);
  const verb = verbAt(words);
  if (verb >= 0) {
    // Such as `get_or_create_user`.
    const joined = words.filter((_, at) => /^(and|or)$/.test(words[at - 1] ?? ""));
    return [words[verb] ?? "", ...joined].some((word) => WRITING_VERBS.has(word)) ? "writes" : "reads";
  }
  // Searches and JSON-RPC also read by POST.
  return request && !/"(query|method)"\s*:/.test(args) ? "writes" : "either";
}

/** The address of a tool that is named by one, or else the word after its verb: "order" for `get_order_details`. */
export function subjectOf(tool: string): string | undefined {
  const address = /^[A-Z]+ (.*\/.*)/.exec(tool)?.[1];
  if (address) return address;
  const words = wordsOf(tool);
  const verb = verbAt(words);
  // Sending word of a thing leaves it as it is.
  return verb < 0 || words[verb] === "send" ? undefined : words[verb + 1]?.replace(/s$/, "");
}

/** Of an address, those of its last segment. */
function wordsOf(tool: string): string[] {
  const words = (tool.split("/").at(-1) ?? "").split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/);
  return words.filter(Boolean).map((word) => word.toLowerCase());
}

function verbAt(words: string[]): number {
  return words.findIndex((word, at) => {
    if (!READING_OR_NOUN.has(word)) return READING_VERBS.has(word) || WRITING_VERBS.has(word);
    const next = words[at + 1];
    return next === undefined ? at === 0 : next !== "in" && next !== "out";
  });
}
