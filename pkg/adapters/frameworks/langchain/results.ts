// Converts between what a LangChain tool returns and the JSON that a set holds for it.

import { coerceMessageLikeToMessage } from "@langchain/core/messages";
import type { ToolRunnableConfig } from "@langchain/core/tools";
import { ToolmockError } from "../../../base/errors.js";
import { isObject } from "../../../base/objects.js";
import type { Reading } from "../../../features/functions/live.js";
import { isDirectOutput } from "../../../features/functions/returned.js";

/** Stands for the id of the call being answered, which differs in every run. */
const THIS_CALL = "(this call)";

type Json = Record<string, unknown>;

/** The results of one call. A message or a Command is kept in the JSON that LangChain itself makes of it. */
export class Results implements Reading {
  readonly #isPaired: boolean;
  readonly #callId: string | undefined;
  readonly #config: ToolRunnableConfig | undefined;

  constructor(isPaired: boolean, config: ToolRunnableConfig | undefined) {
    this.#isPaired = isPaired;
    this.#callId = config?.toolCall?.id;
    this.#config = config;
  }

  readonly ofStream = (returned: unknown): unknown => returned;

  readonly scripted = (result: unknown): unknown => {
    if (!this.#isPaired || !Array.isArray(result)) return this.#withAnswers(this.#stored(result));
    const content = this.#stored(result[0]);
    const artifact: unknown = result[1];
    const isContentEnough = artifact === undefined && !isPair(content);
    return this.#withAnswers(isContentEnough ? content : { content, artifact: artifact ?? null });
  };

  readonly scriptedPause = (thrown: unknown): unknown => {
    const { interrupts } = thrown as { interrupts?: { value?: unknown }[] };
    if (interrupts?.length !== 1) return undefined;
    return this.#withAnswers({ lg_name: "Interrupt", value: interrupts[0]?.value });
  };

  readonly present = async (value: unknown): Promise<unknown> => {
    if (Object(value).lg_name === "Resumed") return this.present(await this.#afterSameAnswers(value as Json));
    if (Object(value).lg_name === "Interrupt") return pause((value as Json)["value"]);
    if (!this.#isPaired) return this.#revived(value);
    return isPair(value)
      ? [await this.#revived(value.content), value.artifact]
      : [await this.#revived(value), undefined];
  };

  /** What a tool does after a pause depends on the answer, such as an approval, so the two are stored together. */
  #withAnswers(result: unknown): unknown {
    // LangGraph keeps here the answers that the task's interrupts have returned.
    const { resume: answers = [] } = Object(this.#config?.configurable?.["__pregel_scratchpad"]);
    return answers.length > 0 ? { lg_name: "Resumed", answers, result } : result;
  }

  /** Gives the stored result, if this run was resumed with the answers that led to it. */
  async #afterSameAnswers({ answers, result }: Json): Promise<unknown> {
    const { interrupt } = await langGraph();
    const recorded = [answers].flat();
    const scratchpad = Object(this.#config?.configurable?.["__pregel_scratchpad"]);
    // Each call takes the next answer. Middleware in the same task may have taken some already.
    for (let taken = (scratchpad.interruptCounter ?? -1) + 1; taken < recorded.length; taken++)
      interrupt(undefined);
    const given = sortedJson(scratchpad.resume);
    if (given === sortedJson(recorded)) return result;
    const message = `The tool was resumed with ${given}, but the response is for ${sortedJson(recorded)}.`;
    throw new ToolmockError("blocked", `${message} Record this path too, or script its response.`);
  }

  #stored(result: unknown): unknown {
    if (!isDirectOutput(result)) return result;
    const stored = JSON.parse(JSON.stringify(result), (key, inner: unknown) =>
      key === "tool_call_id" && inner === this.#callId ? THIS_CALL : inner,
    ) as Json;
    // A Command's own JSON leaves out the graph that it is meant for.
    return { ...stored, graph: (result as Json)["graph"] };
  }

  async #revived(value: unknown): Promise<unknown> {
    const isCommand = Object(value).lg_name === "Command";
    if (!isCommand && !isStoredMessage(value)) return value;
    try {
      const revived = JSON.parse(JSON.stringify(value), (key, inner: unknown) => {
        if (key === "tool_call_id" && (inner === THIS_CALL || !isCommand)) return this.#callId ?? inner;
        return isStoredMessage(inner) ? coerceMessageLikeToMessage(inner as never) : inner;
      });
      return isCommand ? new (await langGraph()).Command(revived) : revived;
    } catch (cause) {
      const message = `The response cannot be made a LangChain message or Command: ${(cause as Error).message}`;
      throw new ToolmockError("bad-value", message, { cause });
    }
  }
}

/** A set scripts the content, or both halves as `{ content, artifact }`. A list would be ambiguous. */
function isPair(value: unknown): value is { content: unknown; artifact: unknown } {
  return Object.keys(Object(value)).toSorted().join() === "artifact,content";
}

function sortedJson(value: unknown): string {
  const byName = ([a]: [string, unknown], [b]: [string, unknown]) => a.localeCompare(b);
  return JSON.stringify(value, (_key, inner: unknown) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).toSorted(byName)) : inner,
  );
}

function isStoredMessage(value: unknown): boolean {
  const { lc, type, id } = Object(value) as Json;
  return lc === 1 && type === "constructor" && Array.isArray(id) && id[1] === "messages";
}

async function pause(value: unknown): Promise<never> {
  const { interrupt } = await langGraph();
  // `interrupt` returns the answer to each earlier pause of this call, and then throws to pause again.
  for (;;) interrupt(value);
}

/** Loaded when first needed, since LangChain's tools also work without it. */
async function langGraph(): Promise<typeof import("@langchain/langgraph")> {
  try {
    return await import("@langchain/langgraph");
  } catch (cause) {
    const message = "Replaying a Command or an interrupt needs @langchain/langgraph. Install it.";
    throw new ToolmockError("version", message, { cause });
  }
}
