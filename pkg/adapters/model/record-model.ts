import { resolve } from "node:path";
import { types } from "node:util";
import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import type { Varying } from "../../engine/model-recording.js";
import { checkRecordOptions } from "../../features/recording/options.js";
import { unroutedName } from "../../http/request.js";
import { pathText } from "../../node/read-file.js";
import { recordMode } from "../../node/record-mode.js";
import type { RedactOptions } from "../../redact/redactor.js";
import type { RunningTest } from "../../session/run.js";
import { sessionOf } from "../../session/session.js";
import { wholeOrigin } from "../http/pass-through.js";
import { addRecordedModel, type ModelExchange, recordedModels } from "../http/recorded-models.js";
import { asFetched } from "../http/fetch-rules.js";
import { namedRecorder, testsOwnRecorder } from "./recorders.js";

export interface RecordModelOptions extends RedactOptions {
  /** Where the turns are kept. Under `mocksPerTest` the default is a file for each test. Elsewhere it is required. */
  file?: string | URL | undefined;
  /** Text in a request that differs from run to run: ISO dates and times, UUIDs, or what a pattern matches. */
  vary?: readonly Varying[] | undefined;
}

const endedTests = new WeakSet<RunningTest>();

/**
 * Records the model at `origin`, and replays it in later runs. It holds for these mocks and their later forks,
 * through every HTTP way in. `TOOLMOCK_RECORD` and `CI` say whether the real model may be asked.
 */
export function recordModel(mocks: Mocks, origin: string, options: RecordModelOptions = {}): void {
  const standIn = sessionOf(mocks);
  const session = standIn.current();
  const modelOrigin = checkedOrigin(origin);
  checkModelOptions(options);
  const { file, vary = [], ...redaction } = options;
  const setting = recordMode();
  const followsTests = session !== standIn || session.run?.test !== undefined;
  if (file === undefined && !followsTests)
    throw new TypeError(
      'recordModel needs a file, such as { file: "model.json" }, unless its mocks are from mocksPerTest.',
    );
  const named = file === undefined ? undefined : namedRecorder(resolve(pathText(file)), vary, setting);
  const [firstOrigin = modelOrigin] = recordedModels(session)?.keys() ?? [];
  const host = firstOrigin === modelOrigin ? undefined : new URL(modelOrigin).hostname;
  const recorderOf = (test: RunningTest) => named ?? testsOwnRecorder(test, host, vary, setting);

  function follow(test: RunningTest): void {
    test.onEnd(() => void endedTests.add(test));
    // A test that no longer asks the model needs its recorder too, which drops its file.
    recorderOf(test);
  }
  if (session.run?.test) follow(session.run.test);
  else if (followsTests) session.testStartListeners.push(follow);

  addRecordedModel(session, modelOrigin, async (exchange) => {
    const current = exchange.session.current();
    const test = current.run?.test;
    const isOutside = test ? endedTests.has(test) : followsTests;
    if (isOutside) throw outsideTests(exchange);
    const recorder = test ? recorderOf(test) : named!;
    const response = await recorder.answer({ ...exchange, session: current }, redaction);
    return asFetched(response, { url: exchange.request.url, type: "basic", redirected: false });
  });
}

function checkedOrigin(written: string): string {
  const origin = typeof written === "string" ? wholeOrigin(written) : undefined;
  if (origin) return origin;
  const example = wholeOrigin(/^https?:\/\/[^/]+/i.exec(written)?.[0] ?? "") ?? "https://api.openai.com";
  throw new TypeError(
    `recordModel takes a whole origin with no path, such as "${example}", not ${JSON.stringify(written)}.`,
  );
}

function checkModelOptions(options: RecordModelOptions): void {
  checkOptions("recordModel", options, ["file", "vary", "redact", "secrets", "keep"]);
  checkRecordOptions("recordModel", options, ["file", "vary"]);
  const { file, vary = [] } = options;
  if (file !== undefined && (typeof file === "string" ? file === "" : !Object(file).href))
    throw new TypeError("The option file of recordModel must be a path or a file URL.");
  const isVarying = (entry: unknown) => entry === "date" || entry === "uuid" || types.isRegExp(entry);
  if (!Array.isArray(vary) || !vary.every(isVarying))
    throw new TypeError(
      'The option vary of recordModel must be a list of "date", "uuid" or regular expressions.',
    );
}

/** No test would report this request's miss. Mocks that follow tests refuse the call, and report that themselves. */
function outsideTests({ session, request }: ModelExchange): Error {
  const why = "The recorded model was asked outside any test, or after its test had ended.";
  session.reject(unroutedName(request), undefined, "http", why);
  return new ToolmockError("no-test", why);
}
