import { STAND_FOR, type StandFor } from "../../api/trials.js";
import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import type { ForkOverrides, MockRequest } from "../../engine/inputs.js";
import type { Records } from "../../engine/records.js";
import { mockFunction } from "../../features/functions/mock-function.js";
import type { FunctionOptions } from "../../features/functions/options.js";
import { placeOfCall } from "../../features/stubs/place.js";
import { startStub } from "../../features/stubs/stub.js";
import type { VerifyOptions } from "../../features/verify/types.js";
import { checkVerifyOptions } from "../../features/verify/verify.js";
import { SESSION, type Session, sessionOf } from "../../session/session.js";
import type { TestForks, TestRun } from "./test-forks.js";
import type { TestMocks } from "./types.js";

/** Methods that journal a call. Each takes a tool's name or a request first. */
const CALLS = new Set<PropertyKey>(["call", "callRequest", "reject"]);
/** Methods that change nothing, so the base can answer them outside a test. */
const LOOKS = new Set<PropertyKey>(["match", "explain", "matchRequest", "explainRequest", "fork"]);

/** A `Mocks` that hands everything to the fork of whichever test is calling. */
export function testMocks(forks: TestForks): TestMocks {
  const pinned = new WeakMap<TestRun, Mocks>();
  function current(): Mocks {
    const run = forks.require("mocks.current was used");
    if (!pinned.has(run))
      pinned.set(
        run,
        following(forks, () => run),
      );
    return pinned.get(run)!;
  }
  const mocks = Object.create(
    following(forks, () => forks.find()),
    { current: { get: current } },
  );
  return Object.assign(mocks, {
    override(overrides: ForkOverrides) {
      const run = forks.require("mocks.override() was called");
      if (sessionOf(run.fork).journal.total > 0) {
        throw new ToolmockError("bad-value", "mocks.override() must come before the test's first call.");
      }
      const step = sessionOf(run.fork).currentStep;
      run.fork = run.fork.fork(overrides);
      run.fork.step(step);
    },

    verifyWith(options: VerifyOptions | false) {
      const run = forks.require("mocks.verifyWith() was called");
      if (options !== false) checkVerifyOptions(options);
      run.verify = options && { ...run.verify, ...options };
    },
  });
}

type FindRun = () => TestRun | undefined;

/**
 * Mocks that stand for a run's fork, which `override` may replace, and that take no call once the run has ended.
 * The members are copied from the prototype of the base, so that none can be forgotten here.
 */
function following(forks: TestForks, find: FindRun): Mocks {
  const forkFor = (name: string): Mocks =>
    LOOKS.has(name) ? (find()?.fork ?? forks.base) : forks.require(`mocks.${name} was used`, find()).fork;
  const members: PropertyDescriptorMap = {};
  const declared = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(forks.base) as object);
  for (const [name, { get }] of Object.entries(declared)) {
    if (name === "constructor" || name === "records") continue;
    const value = (...parameters: unknown[]): unknown => {
      const fork = CALLS.has(name) ? forkForCall(forks, find(), parameters[0]) : forkFor(name);
      return Reflect.apply(Reflect.get(fork, name), fork, parameters);
    };
    members[name] = get ? { get: () => Reflect.get(forkFor(name), name) } : { value, writable: true };
  }
  const session = followingSession(forks, find);
  function on(this: Mocks, tool: string, when?: unknown, more?: unknown): unknown {
    const fork = forks.forkOrBase("mocks.on() was called", find());
    return startStub(sessionOf(fork), this, { tool, when, more, place: placeOfCall(on) });
  }
  const tables = () => forks.forkOrBase("mocks.records was used", find()).records;
  const records: Records = {
    get: (table, key) => tables().get(table, key),
    list: (table, where) => tables().list(table, where),
    keys: (table) => tables().keys(table),
    set: (table, key, row) => tables().set(table, key, row),
    delete: (table, key) => tables().delete(table, key),
  };
  const standFor: StandFor = (fork, body) => forks.standFor(fork, find(), body);
  return Object.assign(Object.create(Object.prototype, members), {
    [SESSION]: session,
    [STAND_FOR]: standFor,
    on,
    records,
    fn: (tool: string, real?: FunctionOptions, options?: FunctionOptions) =>
      mockFunction(session, tool, real, options),
  });
}

/** Adapters keep the session that they were given, so it is the session that has to follow the tests. */
function followingSession(forks: TestForks, find: FindRun): Session {
  return new Proxy(sessionOf(forks.base), {
    get(base, name) {
      const run = find();
      const session = run ? sessionOf(run.fork) : base;
      const member: unknown = Reflect.get(session, name);
      if (typeof member !== "function") return member;
      if (!CALLS.has(name)) return member.bind(session);
      return (...parameters: unknown[]) =>
        member.apply(sessionOf(forkForCall(forks, find(), parameters[0])), parameters);
    },
  });
}

function forkForCall(forks: TestForks, run: TestRun | undefined, called: unknown): Mocks {
  const { method, url } = Object(called) as MockRequest;
  const path = () => (typeof url === "string" ? url : url?.href)?.split("?")[0];
  const subject = typeof called === "string" ? JSON.stringify(called) : `${method} ${path()}`;
  return forks.requireForCall(`${subject} was called`, run).fork;
}
