// Sentences that say what a tool's calls did not prove. Each such thing is called a gap.

import { plural, printable } from "../../base/wording.js";
import { type Facts, levelOf } from "./counts.js";

const MAX_NAMED = 12;

export interface Gaps {
  /** The largest gap. A tool that was not called, or that proved all it can, has none. */
  headline: string | undefined;
  /** The gaps in whether anything really happened. The headline is the first. */
  effect: string[];
  /** The gaps in whether the agent handled the results that it was given. */
  handling: string[];
}

export function gapsOf(tool: string, facts: Facts): Gaps {
  const name = printable(tool);
  const level = levelOf(facts);
  const effect = sentences([largestGap(name, facts), ...realCallGaps(name, facts), recordGap(name, facts)]);
  return {
    headline: level === "not-called" && facts.probes.ignored === 0 ? undefined : effect[0],
    effect,
    handling: facts.outcomes.mocked > 0 ? sentences(handlingGaps(name, facts)) : [],
  };
}

type Maybe = string | false;

const sentences = (texts: Maybe[]) => texts.filter((text) => text !== false);

function largestGap(name: string, facts: Facts): Maybe {
  const { outcomes, probes, mayWrite } = facts;
  if (probes.refuted > 0) {
    return `${name} reported success, but ${plural(probes.refuted, "probe")} did not find its effect.`;
  }
  switch (levelOf(facts)) {
    case "not-called":
      return `${name} was never called: nothing is proved about it.`;
    case "unanswered":
      return `${name} was called ${plural(outcomes.unanswered + outcomes.failed + outcomes.pending, "time")} and ${outcomes.failed > 0 ? "never succeeded" : outcomes.pending > 0 ? "got no answer from a real service" : "got no answer"}: nothing shows that it works.`;
    case "mocked": {
      const mocked = `${name} was mocked ${plural(outcomes.mocked, "time")}`;
      // A real call that failed or hung may still have changed something.
      if (outcomes.failed + outcomes.pending > 0) return `${mocked}, and no real call of it succeeded.`;
      return mayWrite
        ? `${mocked}: the real ${name} never ran, so nothing was made, changed or sent.`
        : `${mocked}: the real ${name} was never asked, so its access and its answers are untested.`;
    }
    case "executed":
      return (
        mayWrite &&
        `${name} really ran ${plural(outcomes.executed, "time")}, but no probe confirmed its effect.`
      );
    case "effect-confirmed":
      return false;
  }
}

function realCallGaps(name: string, { outcomes, probes, mayWrite }: Facts): Maybe[] {
  const { executed, mocked, failed, pending, unanswered } = outcomes;
  const otherwiseAnswered = executed + mocked + failed + pending > 0;
  return [
    failed > 0 && `${plural(failed, "real call")} of ${name} failed.`,
    pending > 0 &&
      `${plural(pending, "call")} of ${name} went live, but no real tool reported back, or a mock answered inside it.`,
    unanswered > 0 && otherwiseAnswered && `${plural(unanswered, "call")} of ${name} got no answer.`,
    probes.confirmed > 0 &&
      executed > probes.confirmed &&
      `${name} really ran ${plural(executed, "time")}, with only ${plural(probes.confirmed, "confirmation")}.`,
    executed > 0 &&
      mocked > 0 &&
      mayWrite &&
      `${plural(mocked, "mocked call")} of ${name} changed nothing outside.`,
    probes.ignored > 0 &&
      `${plural(probes.ignored, "probe")} of ${name} did not count: a probe must follow a real call that succeeded, ask no mock, and return true or false.`,
  ];
}

function recordGap(name: string, { records = [] }: Facts): Maybe {
  const tables = records.map(({ table }) => printable(table)).join(", ");
  return (
    records.length > 0 &&
    `${name} changed records in ${tables}. They are the mocks' own, so that is no real effect.`
  );
}

function handlingGaps(name: string, { layers, exercised, cases, arguments: sent }: Facts): Maybe[] {
  const unmet = Object.entries(exercised).flatMap(([kind, count]) => (count === 0 ? kind : []));
  const unused = cases.filter(({ uses }) => uses === 0).length;
  const atTransport = layers.http + layers.mcp > 0;
  return [
    layers.function > 0 &&
      !atTransport &&
      `${name} was faked as a function: its own code, which serializes the call and parses the answer, did not run for those calls.`,
    layers.direct > 0 &&
      layers.function === 0 &&
      !atTransport &&
      `${name} was answered only through mocks.call(): neither its own code nor a transport took part.`,
    unmet.length > 0 && `The agent was given no ${either(unmet)} result from ${name}.`,
    unused > 0 && `${name} has ${plural(cases.length, "case")}, of which ${unused} answered no call.`,
    sent.unchecked.length > 0 &&
      `No condition of ${name} looked at ${either(sent.unchecked.map((path) => `"${printable(path)}"`))}: a wrong value would have been accepted.`,
  ];
}

function either(names: readonly string[]): string {
  const rest = names.length - MAX_NAMED;
  const named = rest > 1 ? [...names.slice(0, MAX_NAMED), plural(rest, "other argument")] : names;
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(named);
}
