// Finds the writes that changed what a read returned.

import type { MockResponse } from "../../engine/generated/types.js";
import { readSpans, scalars, stringOf } from "../../engine/spans.js";
import { notAnAnswer } from "../real/not-an-answer.js";
import { bodyText, exactResponse } from "./clean.js";
import { groupBy } from "./recorded-call.js";
import { type Role, subjectOf } from "./roles.js";

/** A recorded call, without its credentials. */
export interface Seen {
  /** Shared by the calls that one case takes. */
  key: string;
  tool: string;
  args: string;
  response: MockResponse;
  /** Shared by responses that are the same result. */
  outcome: string;
  role: Role;
  run: number;
}

/** One write, wherever a run makes it: such as the second `cancel` of order 7 that succeeded. */
export interface Write {
  call: Seen;
  count: number;
}

export interface Ties {
  /** The write that each call was, if it may have been one. */
  writes: Map<Seen, Write>;
  /** By a read's key: the writes that it follows, each with the number of the change that it led to. */
  followed: Map<string, Map<Write, number>>;
}

/** How far back a change's cause is looked for, and how many writes may share it. */
const MAX_CANDIDATES = 1000;
const MAX_CAUSES = 20;

export function findTies(calls: readonly Seen[]): Ties {
  const writes = new Map<Seen, Write>();
  const known = new Map<string, Write>();
  /** For each call: the writes of its run, and how many of them came before it. */
  const places = new Map<Seen, { ofRun: Seen[]; before: number }>();
  for (const run of groupBy(calls, (call) => call.run).values()) {
    const [ofRun, counts]: [Seen[], Map<string, number>] = [[], new Map()];
    for (const call of run) {
      places.set(call, { ofRun, before: ofRun.length });
      if (call.role === "reads" || hasFailed(call.response)) continue;
      const count = (counts.get(call.key) ?? 0) + 1;
      const write = known.get(`${count} ${call.key}`) ?? { call, count };
      counts.set(call.key, count);
      known.set(`${count} ${call.key}`, write);
      writes.set(call, write);
      ofRun.push(call);
    }
  }

  const byKey = groupBy(calls, (call) => call.key);
  const changing = [...byKey].filter(([, same]) => same.some(({ outcome }) => outcome !== same[0]?.outcome));
  const changingKeys = new Set(changing.map(([key]) => key));
  const writesBefore = (call: Seen) => places.get(call)?.before ?? 0;

  /** The writes from `from`, or the start of the run, up to `read`. Polls of one tool do not change each other. */
  function between(from: Seen | undefined, read: Seen): Seen[] {
    const start = Math.max(from ? writesBefore(from) : 0, writesBefore(read) - MAX_CANDIDATES);
    const isPoll = ({ tool, key, role }: Seen) =>
      role === "either" && tool === read.tool && changingKeys.has(key);
    return (
      places
        .get(read)
        ?.ofRun.slice(start, writesBefore(read))
        .filter((call) => !isPoll(call)) ?? []
    );
  }

  const followed: Ties["followed"] = new Map();
  for (const [key, same] of changing.filter(([, [first]]) => first?.role !== "writes")) {
    const changes: Seen[][] = [];
    const runs = [
      ...groupBy(
        same.filter(({ response }) => !isPassing(response)),
        (call) => call.run,
      ).values(),
    ];
    for (const reads of runs) {
      let since = reads[0] as Seen;
      for (const [index, read] of reads.entries()) {
        if (read.outcome === since.outcome) continue;
        const justBefore = between(reads[index - 1], read);
        // A write may take a while to show, so one that names the same thing counts since the last change.
        const related = relatedTo(since, read, between(since, read));
        const nearest = related.filter(
          (call) => writesBefore(call) >= writesBefore(reads[index - 1] as Seen),
        );
        changes.push([nearest, related].find(({ length }) => length > 0) ?? justBefore);
        since = read;
      }
    }
    // A run may write before it first reads. Another run then shows what that changed.
    const [baseline, ...others] = runs
      .map(([first]) => first as Seen)
      .sort((a, b) => writesBefore(a) - writesBefore(b));
    const shared = new Set(baseline && between(undefined, baseline).map((call) => writes.get(call)));
    for (const read of others.filter(({ outcome }) => outcome !== baseline?.outcome)) {
      const own = between(undefined, read).filter((call) => !shared.has(writes.get(call)));
      changes.push(relatedTo(baseline as Seen, read, own));
    }

    const numbered = new Map<Write, number>();
    let number = 0;
    for (const causes of changes) {
      const fresh = causes
        .slice(-MAX_CAUSES)
        .map((call) => writes.get(call) as Write)
        .filter((write) => !numbered.has(write));
      if (fresh.length > 0) number++;
      for (const write of fresh) numbered.set(write, number);
    }
    if (numbered.size > 0) followed.set(key, numbered);
  }
  for (const [key, unseen] of unseenWrites(byKey, writes, writesBefore)) {
    const numbered = followed.get(key) ?? new Map<Write, number>();
    // They share one number, since nothing shows that their order matters.
    const number = numbered.size + 1;
    for (const write of unseen) if (!numbered.has(write)) numbered.set(write, number);
    followed.set(key, numbered);
  }
  return { writes, followed };
}

/**
 * By a read's key: the writes to the same thing that it was made on one side of only, so the other is unknown.
 * Calls that several runs made are left free, as runs may be replayed one after another on the same mocks.
 */
function unseenWrites(
  byKey: Map<string, Seen[]>,
  writes: Ties["writes"],
  writesBefore: (call: Seen) => number,
): [key: string, writes: Write[]][] {
  const ofOneRun = [...byKey.values()].filter((same) => same.every(({ run }) => run === same[0]?.run));
  const writesTo = indexBySubject(ofOneRun.flat().flatMap((call) => writes.get(call) ?? []));
  return ofOneRun.flatMap((reads) => {
    const [first, last] = [reads[0], reads.at(-1)] as [Seen, Seen];
    const isBefore = (write: Seen, read: Seen) => writesBefore(write) < writesBefore(read);
    const unseen = writesTo(first).filter(
      ({ call }) => call.run === first.run && isBefore(call, first) === isBefore(call, last),
    );
    return unseen.length > 0 ? [[first.key, unseen]] : [];
  });
}

/** Gives a read the writes that plainly change it: `cancel_order A7` for `get_order A7`, or those to its address. */
function indexBySubject(writes: Write[]): (read: Seen) => Write[] {
  const entries = writes.flatMap((write) => {
    const subject = write.call.role === "writes" && subjectOf(write.call.tool);
    if (!subject) return [];
    // `POST /orders/7/cancel` is about `/orders/7`.
    const places = subject.includes("/")
      ? [subject, subject.replace(/(?<=\d[^/]*)\/[^/\d]+$/, "")]
      : valuesOf(write.call).map((value) => `${subject} ${value}`);
    return Array.from(new Set(places), (place) => ({ place, write }));
  });
  const byPlace = groupBy(entries, ({ place }) => place);
  return (read) => {
    const subject = byPlace.size > 0 && read.role === "reads" && subjectOf(read.tool);
    if (!subject) return [];
    const wanted = subject.includes("/") ? [] : valuesOf(read);
    return (byPlace.get([subject, ...wanted.slice(0, 1)].join(" ")) ?? [])
      .slice(-MAX_CAUSES)
      .map(({ write }) => write)
      .filter(({ call }) => wanted.every((value) => valuesOf(call).includes(value)));
  };
}

/** The writes that have no values, or have one that is in the read's arguments or in either of its results. */
function relatedTo(earlier: Seen, later: Seen, candidates: Seen[]): Seen[] {
  if (candidates.length === 0) return [];
  const said = [later.args, bodyText(earlier.response), bodyText(later.response)];
  const words = new Set([...valuesOf(later), ...said.flatMap((text) => text.split(/[^\p{L}\p{N}_-]+/u))]);
  const isSaid = (value: string) =>
    words.has(value) || (value.length > 7 && said.some((text) => text.includes(value)));
  return candidates.filter((call) => valuesOf(call).length === 0 || valuesOf(call).some(isSaid));
}

const values = new WeakMap<Seen, string[]>();

/** The texts and numbers in its arguments, and the ids in the path of a tool that is named by its address. */
export function valuesOf(call: Seen): string[] {
  if (!values.has(call)) {
    const args = readSpans(call.args);
    const given = Array.from(args ? scalars(args) : [], ([value]) =>
      value.kind === "number" ? value.source : stringOf(value),
    );
    const inPath = call.tool
      .split("/")
      .slice(3)
      .filter((segment) => /^(?!v\d+$).*\d/.test(segment));
    values.set(
      call,
      [...given, ...inPath].filter((value): value is string => Boolean(value)),
    );
  }
  return values.get(call) as string[];
}

/** Most logs have no mark for an error, so what the result says counts too. */
function hasFailed(response: MockResponse): boolean {
  const { isError, status = 200, rpcError, fault, text = "" } = response;
  if (isError || status >= 400 || rpcError || fault) return true;
  return /^error\b/i.test(text) || notAnAnswer(exactResponse(response)) !== undefined;
}

/** A failure that says nothing of the data, and that a client retries. */
function isPassing({ status = 200, fault }: MockResponse): boolean {
  return status === 429 || status >= 500 || fault !== undefined;
}
