import { LoadedMocks } from "../core/mocks.js";
import { Session } from "../core/session.js";
import type { MockOptions, Mocks } from "../core/types.js";
import { lintLoader } from "../definitions/response-schema.js";
import { fromWasm } from "../engine/crossing.js";
import { Engine } from "../engine/engine.js";
import { fillLoader, type Sets } from "../engine/loader.js";
import type { Diagnostic } from "../generated/types.js";

export interface TolerantLoad {
  /** Answers from the cases that have no error. They keep their indexes. */
  mocks: Mocks;
  /** The load errors and lint's findings. */
  diagnostics: Diagnostic[];
}

/** Loads sets that are still being typed. */
export function loadTolerant(sets: Sets, options: MockOptions = {}): TolerantLoad {
  const linted = lintLoader(fillLoader(sets, options));
  const diagnostics = fromWasm<Diagnostic[]>(() => linted.diagnostics());
  return { mocks: new LoadedMocks(new Session(new Engine(linted.into_engine()))), diagnostics };
}
