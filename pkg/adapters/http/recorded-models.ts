// How the gate finds the models that `recordModel` gave a session. That function needs files, and the gate does not.

import type { HttpRequest } from "../../http/request.js";
import type { Session } from "../../session/session.js";

const SHARED_NAME = "recorded models";

export interface ModelExchange {
  /** The session that the way in was given. Under `mocksPerTest` it stands for the calling test's. */
  session: Session;
  /** With a whole URL, and a body that is not compressed. */
  request: HttpRequest;
  signal: AbortSignal | undefined;
  /** Asks the real model. */
  send(): Promise<Response>;
}

export type AnswerModel = (exchange: ModelExchange) => Promise<Response>;

/** By origin. */
export function recordedModels(session: Session): ReadonlyMap<string, AnswerModel> | undefined {
  return session.shared(SHARED_NAME) as ReadonlyMap<string, AnswerModel> | undefined;
}

/** Later forks inherit the model. It takes the place of an earlier one for the same origin. */
export function addRecordedModel(session: Session, origin: string, answer: AnswerModel): void {
  session.share(SHARED_NAME, new Map(recordedModels(session)).set(origin, answer));
}
