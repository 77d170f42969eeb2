import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import type { ForkOverrides, MockRequest } from "../../engine/inputs.js";
import { mockFunction } from "../../features/functions/mock-function.js";
import type { FunctionOptions } from "../../features/functions/options.js";
import type { VerifyOptions } from "../../features/verify/types.js";
import { checkVerifyOptions } from "../../features/verify/verify.js";
import { SESSION, type Session, sessionOf } from "../../session/session.js";
import type { TestForks } from "./test-forks.js";
import type { TestMocks } from "./types.js";

/** Methods that journal a call. Each takes a tool's name or a request first. */
const CALLS = new Set<PropertyKey>(["call", "callRequest", "reject"]);
/** Methods that change nothing, so the base can answer them outside a test. */
const LOOKS = new Set<PropertyKey>(["match", "explain", "matchRequest", "explainRequest", "fork"]);

/** A `Mocks` that hands everything to the fork of whichever test is calling. */
export function testMocks(forks: TestForks): TestMocks {
  const session = followingSession(forks);
  return Object.assign(Object.create(followingMembers(forks)), {
    [SESSION]: session,

    fn(tool: string, real?: FunctionOptions, options?: FunctionOptions) {
      return mockFunction(session, tool, real, options);
    },

    override(overrides: ForkOverrides) {
      const run = forks.require("mocks.override() was called");
      if (sessionOf(run.fork).journal.total > 0) {
        throw new ToolmockError("bad-value", "mocks.override() must come before the test's first call.");
      }
      run.fork = run.fork.fork(overrides);
    },

    verifyWith(options: VerifyOptions | false) {
      const run = forks.require("mocks.verifyWith() was called");
      if (options !== false) checkVerifyOptions(options);
      run.verify = options && { ...run.verify, ...options };
    },
  });
}

/** Every member of `Mocks`, found by looking, so that none can be forgotten here. */
function followingMembers(forks: TestForks): object {
  const forkFor = (name: string): Mocks =>
    LOOKS.has(name) ? (forks.find()?.fork ?? forks.base) : forks.require(`mocks.${name} was used`).fork;
  const members: PropertyDescriptorMap = { current: { get: () => forkFor("current") } };
  const declared = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(forks.base) as object);
  for (const [name, { get }] of Object.entries(declared)) {
    if (name === "constructor") continue;
    const value = (...parameters: unknown[]): unknown => {
      const fork = CALLS.has(name) ? forkForCall(forks, parameters[0]) : forkFor(name);
      return Reflect.apply(Reflect.get(fork, name), fork, parameters);
    };
    members[name] = get ? { get: () => Reflect.get(forkFor(name), name) } : { value, writable: true };
  }
  return Object.create(Object.prototype, members) as object;
}

/** Adapters keep the session that they were given, so it is the session that has to follow the tests. */
function followingSession(forks: TestForks): Session {
  return new Proxy(sessionOf(forks.base), {
    get(base, name) {
      const run = forks.find();
      const session = run ? sessionOf(run.fork) : base;
      const member: unknown = Reflect.get(session, name);
      if (typeof member !== "function") return member;
      if (!CALLS.has(name)) return member.bind(session);
      return (...parameters: unknown[]) =>
        member.apply(sessionOf(forkForCall(forks, parameters[0])), parameters);
    },
  });
}

function forkForCall(forks: TestForks, called: unknown): Mocks {
  const { method, url } = Object(called) as MockRequest;
  const path = () => (typeof url === "string" ? url : url?.href)?.split("?")[0];
  const subject = typeof called === "string" ? JSON.stringify(called) : `${method} ${path()}`;
  return forks.requireForCall(`${subject} was called`).fork;
}
