import { asSchema, type Schema, type Tool } from "ai";
import { toJsonText } from "../../../base/json-text.js";
import { copyWith } from "../copy.js";

interface Parse {
  /** The model's arguments as JSON text, which no transform can change in place. */
  sent: string;
  parsed: unknown;
  /** How often the tool had been offered to a model before this parse. Parses of one step share the number. */
  offer: number;
}

interface CallContext {
  toolCallId?: string;
  messages?: readonly { content: unknown }[];
}

/** Denied calls and saved messages are parsed but never executed, so past this many parses the oldest are dropped. */
const MOST_KEPT = 1000;

/**
 * Finds what the model sent to one tool. `execute` gets arguments after defaults, transforms and refinement,
 * but sets, recordings and input schemas all describe what was sent. Only the schema sees what was sent, and it gets no call id.
 */
export class SentArguments {
  /** The tool's schema, noting each parse. */
  readonly schema: Schema;
  readonly #unclaimed: Parse[] = [];
  readonly #byInput = new WeakMap<object, string>();
  /** For inputs that have no identity: a plain value, or a copy that comes back after an approval. */
  readonly #byCall = new Map<string, string>();
  #offers = 0;

  constructor(inputSchema: Tool["inputSchema"], onRefusal: () => void) {
    const schema = asSchema(inputSchema);
    const offer = () => (this.#offers++, schema.jsonSchema);
    this.schema = copyWith(schema, {
      get jsonSchema() {
        return offer();
      },
      validate: async (value: unknown) => {
        const sent = toJsonText(value, "The arguments");
        const result = (await schema.validate?.(value)) ?? { success: true, value };
        if (result.success) this.#note({ sent, parsed: result.value, offer: this.#offers });
        else onRefusal();
        return result;
      },
    });
  }

  /** Links a call to its parse. A refined input matches no parse, so it takes the first one left in the latest step. */
  claim(toolCallId: string, input: unknown): void {
    const latestOffer = this.#unclaimed.at(-1)?.offer;
    const isLatest = ({ offer }: Parse) => offer === latestOffer;
    const same = this.#unclaimed.filter(({ parsed }) => Object.is(parsed, input));
    const parse = same.find(isLatest) ?? same.at(-1) ?? this.#unclaimed.find(isLatest);
    if (!parse) return;
    this.#unclaimed.splice(this.#unclaimed.indexOf(parse), 1);
    if (isObject(input)) this.#byInput.set(input, parse.sent);
    this.#byCall.set(callKey(toolCallId, input), parse.sent);
    if (this.#byCall.size > MOST_KEPT) this.#byCall.delete(this.#byCall.keys().next().value!);
  }

  /** What the model sent for this input of `execute`. If code called `execute` directly, that is the input itself. */
  of(input: unknown, { toolCallId, messages = [] }: CallContext = {}): unknown {
    return (
      (isObject(input) ? this.#byInput.get(input) : undefined) ??
      this.#byCall.get(callKey(toolCallId, input)) ??
      inApproval(messages, toolCallId, input) ??
      input
    );
  }

  #note(parse: Parse): void {
    if (isObject(parse.parsed)) this.#byInput.set(parse.parsed, parse.sent);
    if (this.#unclaimed.push(parse) > MOST_KEPT) this.#unclaimed.shift();
  }
}

/** SDK 7 keeps what was sent in an approval request, so it is known even to tools that were mocked afresh. */
function inApproval(
  messages: NonNullable<CallContext["messages"]>,
  id: string | undefined,
  input: unknown,
): unknown {
  const parts = messages.flatMap(({ content }) => content) as Record<string, unknown>[];
  const latest = (type: string) =>
    parts.findLast((part) => part?.["type"] === type && part["toolCallId"] === id);
  const isThisCall = callKey(id, latest("tool-call")?.["input"]) === callKey(id, input);
  return isThisCall ? latest("tool-approval-request")?.["inputSchemaInput"] : undefined;
}

function callKey(toolCallId: string | undefined, input: unknown): string {
  try {
    return `${toolCallId} ${toJsonText(input, "The arguments")}`;
  } catch {
    return `${toolCallId}`;
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
