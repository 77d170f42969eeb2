// Decides when each recorded response is due: in turn, after a write, or in one run only.

import type { MockResponse } from "../../engine/generated/types.js";
import { groupBy } from "./recorded-call.js";
import { findTies, type Seen, valuesOf, type Write } from "./ties.js";

type State = Record<string, number | boolean | null>;

/** The part of a case that says when it answers, and with what. */
export interface Script {
  /** One for each call, in order. */
  responses: MockResponse[];
  whenState: State;
  setState: State;
  times?: number;
}

export interface OrderOptions {
  /** The runs took place one after another. Where nothing tells two apart, the later goes on from the earlier. */
  inTurn: boolean;
  /** Whether the set that is added to already has this name in its state. */
  isTaken: (name: string) => boolean;
  /** Hears of a run's calls that nothing tells from those of another run. */
  onLeftOut: (call: Seen) => void;
}

/** The calls of one key that found the same state, in one run or in several that agree. */
interface Stretch {
  whenState: State;
  calls: Seen[];
}

/** Past this many writes, a read names only the last change, or each of its cases would list them all. */
const MAX_LISTED_WRITES = 50;
const MAX_NAME_LENGTH = 60;

/** By key, the cases in the order that they must be tried. */
export function scriptsFor(calls: readonly Seen[], options: OrderOptions): Map<string, Script[]> {
  const names = new StateNames(options.isTaken);
  const { effects, found } = stateOf(calls, names);
  const byKey = groupBy(calls, (call) => call.key);
  const positions = new Map(calls.map((call, index) => [call, index]));
  /** For each run, its first call that no other run made. A replay that makes it is that run. */
  const marks = new Map<number, Seen>();
  for (const [first, ...rest] of byKey.values())
    if (first && !marks.has(first.run) && rest.every(({ run }) => run === first.run))
      marks.set(first.run, first);
  const marked = new Map<string, State>();
  const stretches = new Map<string, Stretch[]>();

  for (const [key, same] of byKey) {
    const own: Stretch[] = [];
    const shared: Stretch[] = [];
    for (const inState of groupBy(same, (call) => JSON.stringify(found.get(call))).values()) {
      const usual: Stretch = { whenState: found.get(inState[0] as Seen) ?? {}, calls: [] };
      for (const [run, ofRun] of groupBy(inState, (call) => call.run)) {
        const [first, mark] = [ofRun[0] as Seen, marks.get(run)];
        const agrees = ofRun.every((call, index) => {
          const other = usual.calls[index] ?? call;
          return other.outcome === call.outcome && effects.get(other) === effects.get(call);
        });
        if (agrees) {
          if (ofRun.length > usual.calls.length)
            usual.calls = [...usual.calls, ...ofRun.slice(usual.calls.length)];
        } else if (mark && Number(positions.get(mark)) < Number(positions.get(first))) {
          const isRun = { [names.of("run", "run")]: run + 1 };
          marked.set(mark.key, isRun);
          own.push({ whenState: { ...isRun, ...usual.whenState }, calls: ofRun });
        } else if (options.inTurn) usual.calls = [...usual.calls, ...ofRun];
        else options.onLeftOut(first);
      }
      shared.push(usual);
    }
    stretches.set(key, [...own, ...shared]);
  }

  const scripts = new Map<string, Script[]>();
  for (const [key, ofKey] of stretches) {
    const isCounted = byKey.get(key)?.some((call) => effects.has(call));
    const parts = ofKey.flatMap(({ whenState, calls: due }) =>
      splitAtEffects(due, effects).map((part) => ({
        responses: part.map(({ response }) => response),
        whenState,
        setState: { ...marked.get(key), ...effects.get(part[0] as Seen) },
        // One more write than was recorded would leave the reads that follow it wrong.
        ...(isCounted && { times: part.length }),
      })),
    );
    scripts.set(key, parts);
  }
  return scripts;
}

/** A case stores its state each time that it answers, so a write that stores some needs a case of its own. */
function splitAtEffects(calls: Seen[], effects: Map<Seen, State>): Seen[][] {
  const parts: Seen[][] = [];
  for (const [index, call] of calls.entries()) {
    if (index === 0 || effects.has(call) || effects.has(calls[index - 1] as Seen)) parts.push([]);
    parts.at(-1)?.push(call);
  }
  return parts;
}

/** The state that each write stores, and that each read found. Calls that are the same write share one object. */
function stateOf(calls: readonly Seen[], names: StateNames): Record<"effects" | "found", Map<Seen, State>> {
  const { writes, followed } = findTies(calls);
  const stored = new Map<Write, State>();
  const asked = new Map<string, string[]>();
  const reads = new Map(calls.flatMap((call) => (followed.has(call.key) ? [[call.key, call]] : [])));
  for (const [key, changes] of followed) {
    const wanted = new Set<string>();
    // The same writes in another order leave another result, which only the number of the last change shows.
    const last =
      new Set(changes.values()).size > 1 && names.of(key, `changes to ${label(reads.get(key) as Seen)}`);
    for (const [write, change] of changes) {
      const state = stored.get(write) ?? {};
      const store = (name: string, value: number | true) => {
        state[name] = value;
        wanted.add(name);
      };
      const again = write.count > 1 ? ` #${write.count}` : "";
      if (changes.size <= MAX_LISTED_WRITES) store(names.of(write, label(write.call) + again), true);
      if (last) store(last, change);
      stored.set(write, state);
    }
    asked.set(key, [...wanted]);
  }

  const [effects, found] = [new Map<Seen, State>(), new Map<Seen, State>()];
  for (const run of groupBy(calls, (call) => call.run).values()) {
    const state = new Map<string, State[string]>();
    for (const call of run) {
      const wanted = asked.get(call.key);
      if (wanted) found.set(call, Object.fromEntries(wanted.map((name) => [name, state.get(name) ?? null])));
      const effect = stored.get(writes.get(call) as Write);
      if (effect) effects.set(call, effect);
      for (const [name, value] of Object.entries(effect ?? {})) state.set(name, value);
    }
  }
  return { effects, found };
}

/** Such as `cancel_order A7`. */
function label(call: Seen): string {
  const given = valuesOf(call).filter((value) => !call.tool.includes(`/${value}`));
  const words = Array.from(
    given
      .join(" ")
      .slice(0, 2 * MAX_NAME_LENGTH)
      .replace(/\s+/g, " "),
  );
  return `${call.tool} ${words.slice(0, MAX_NAME_LENGTH).join("")}`.trim();
}

/** Gives each thing a name of its own in the state. */
class StateNames {
  readonly #byThing = new Map<unknown, string>();
  readonly #used = new Set(["__proto__"]);
  readonly #isTaken: OrderOptions["isTaken"];

  constructor(isTaken: OrderOptions["isTaken"]) {
    this.#isTaken = isTaken;
  }

  of(thing: unknown, wanted: string): string {
    let name = this.#byThing.get(thing);
    if (name !== undefined) return name;
    name = wanted;
    for (let count = 2; this.#used.has(name) || this.#isTaken(name); count++) name = `${wanted} (${count})`;
    this.#used.add(name);
    this.#byThing.set(thing, name);
    return name;
  }
}
