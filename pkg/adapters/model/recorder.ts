// Answers each request to a model from one file, or asks the real model and adds its answer to that file.

import { performance } from "node:perf_hooks";
import { relative } from "node:path";
import { bytesOf } from "../../base/base64.js";
import { printNote } from "../../base/terminal.js";
import { decodeUtf8 } from "../../base/text.js";
import type { ModelAnswer, ModelRequest } from "../../engine/generated/types.js";
import type { FindSecrets } from "../../engine/model-recording.js";
import { answerOf, isStreamed, responseOf } from "../../features/model/answer.js";
import { listenTo } from "../../features/model/listen.js";
import { reasonNotToKeep, summaryOf } from "../../features/model/providers.js";
import { modelRequest, secretFinder } from "../../features/model/request.js";
import { failureText } from "../../http/network-errors.js";
import { unroutedName } from "../../http/request.js";
import type { ModelFile } from "../../node/model-file.js";
import type { RecordSetting } from "../../node/record-mode.js";
import type { RedactOptions } from "../../redact/redactor.js";
import { untilAborted } from "../../session/compute.js";
import type { Journal } from "../../session/journal.js";
import type { Turn } from "../../session/turn.js";
import type { ModelExchange } from "../http/recorded-models.js";

/** One request, on its way to an answer. */
interface Asking extends ModelExchange {
  asked: ModelRequest;
  turn: Turn;
  /** The turns that its conversation has had. */
  used: number[];
  findSecrets: FindSecrets;
}

export class Recorder {
  readonly file: ModelFile;
  /** The turns that any conversation has had. */
  readonly usedTurns: Set<number>;
  /** False once an answer was not recorded, since the turns that would have followed it were not reached. */
  isComplete = true;
  readonly #setting: RecordSetting;
  /** Each fork and each `reset()` starts a conversation, and so has a journal of its own. */
  readonly #usedByConversation = new WeakMap<Journal, number[]>();
  /** The requests that the real model is answering, by the engine's key. */
  readonly #inFlight = new Map<string, Promise<void>>();

  constructor(file: ModelFile, setting: RecordSetting, usedTurns: Set<number> = new Set()) {
    this.usedTurns = usedTurns;
    this.file = file;
    this.#setting = setting;
  }

  /** `exchange` has the real session, and no stand-in for it. */
  async answer(exchange: ModelExchange, redaction: RedactOptions): Promise<Response> {
    const { session, request, signal } = exchange;
    const { journal } = session;
    const used = this.#usedByConversation.get(journal) ?? [];
    this.#usedByConversation.set(journal, used);
    const turn: Turn = { summary: "no answer", source: "live" };
    journal.addTurn(turn);
    const asked = modelRequest(session, request, redaction);
    const asking = { ...exchange, asked, turn, used, findSecrets: secretFinder(session, request, redaction) };

    // Two forks that ask the same at once must get the same answer, as they will when it is replayed.
    let found = this.#lookUp(asking);
    while (typeof found === "string" && this.#inFlight.has(found)) {
      await untilAborted(this.#inFlight.get(found)!, signal);
      found = this.#lookUp(asking);
    }
    return typeof found === "string" ? this.#ask(asking, found) : found;
  }

  /** Gives the response, or the key of a request that the real model is to answer. */
  #lookUp(asking: Asking): Response | string {
    const { asked, used, turn, signal } = asking;
    try {
      const found = this.file.recording().find(asked, used);
      if ("answer" in found) {
        const response = responseOf(found.answer, signal);
        this.#use(asking, found.turn);
        Object.assign(turn, {
          summary: summaryOf(found.answer, found.secrets),
          source: "replayed",
          recordedAt: found.recordedAt,
        });
        return response;
      }
      if (this.#setting.mode === "none") return refuse(asking, this.#missText(asking));
      this.file.prepareToSave();
      return found.key;
    } catch (error) {
      return refuse(asking, (error as Error).message);
    }
  }

  #use({ used }: Asking, number: number): void {
    used.push(number);
    this.usedTurns.add(number);
  }

  #missText({ asked, used, request, findSecrets }: Asking): string {
    const recording = this.file.recording();
    const why =
      recording.turnCount === 0 ? "Nothing is recorded there." : recording.explain(asked, used, findSecrets);
    return (
      `The model's answer to ${unroutedName(request)} is not in ${shownPath(this.file.path)}.\n${why}\n` +
      `The real model was not asked, because ${this.#setting.reason}. ` +
      "To record the turn, run the test with TOOLMOCK_RECORD=missing, and commit the file."
    );
  }

  async #ask(asking: Asking, key: string): Promise<Response> {
    const { request, turn } = asking;
    let release!: () => void;
    const ended = new Promise<void>((resolve) => (release = resolve));
    this.#inFlight.set(key, ended);
    const end = (answer: ModelAnswer | string) => {
      this.#keep(asking, answer);
      this.#inFlight.delete(key);
      release();
    };
    const real = await asking.send().catch((error: unknown) => {
      end(`a network failure (${failureText(error)})`);
      throw error;
    });
    turn.summary = "an answer that has not ended";
    const onEnd = (body: Uint8Array | string) =>
      end(typeof body === "string" ? body : answerOf(request.url, real, body));
    if (!real.body) {
      onEnd(new Uint8Array());
      return real;
    }
    const response = new Response(listenTo(real.body, asking.signal, onEnd), real);
    // A client that looks only at the status must not end its test before the turn is saved.
    if (!isStreamed(request.url, real)) await ended;
    return response;
  }

  /** `answer` is words for what came, if that was no whole answer. */
  #keep(asking: Asking, answer: ModelAnswer | string): void {
    const { session, asked, turn, findSecrets } = asking;
    try {
      const reason =
        typeof answer === "string" ? answer : (reasonNotToKeep(answer) ?? hiddenSecret(answer, findSecrets));
      if (typeof answer === "string" || reason) {
        this.isComplete = false;
        turn.summary = reason!;
        return printNote(
          session.credentials.clean(`toolmock: the model's turn was not recorded: it was ${reason}.`),
        );
      }
      let secrets: string[] = [];
      const noteSecrets: FindSecrets = (json) => (secrets = findSecrets(json));
      const number = this.file.save((recording) => recording.add(asked, answer, now(), noteSecrets));
      this.#use(asking, number);
      Object.assign(turn, { summary: summaryOf(answer, secrets), source: "recorded" });
    } catch (error) {
      const why = `The model's answer could not be recorded in ${shownPath(this.file.path)}: ${(error as Error).message}`;
      turn.problem = session.credentials.clean(why);
    }
  }
}

/**
 * An SDK retries a request that fails, and then reports only a "connection error". It retries no status 400, and
 * every provider's client shows the message of a body in this form.
 */
function refuse({ session, turn }: Asking, why: string): Response {
  const message = session.credentials.clean(why);
  Object.assign(turn, { summary: "no recorded answer", source: "blocked", problem: message });
  return Response.json(
    { type: "error", error: { type: "toolmock_blocked", code: 400, status: "FAILED_PRECONDITION", message } },
    { status: 400, headers: { "x-should-retry": "false" } },
  );
}

/** Nothing can be cut out of a binary answer without breaking it. */
function hiddenSecret({ base64 }: ModelAnswer, findSecrets: FindSecrets): string | undefined {
  const hasSecret = base64 && findSecrets(JSON.stringify(decodeUtf8(bytesOf(base64)))).length > 0;
  return hasSecret ? "a binary answer with a credential in it" : undefined;
}

function shownPath(path: string): string {
  const fromHere = relative("", path);
  return fromHere.startsWith("..") ? path : fromHere;
}

/** The real time to the second, also under fake timers. */
function now(): string {
  return new Date(performance.timeOrigin + performance.now()).toISOString().replace(/\.\d+/, "");
}
