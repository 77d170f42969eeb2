import { lint } from "toolmock";
import { describe, expect, test } from "vitest";

const setOf = (cases, name = "Set") => ({
  name,
  tools: { t: { cases: cases.map((it) => ({ respond: { isError: true }, ...it })) } },
});
const brief = (findings) =>
  findings.map(({ code, pointer }) => [code, pointer.replace("/tools/t/cases/", "")]);

describe("against a definition, a finding points at what was written", () => {
  const object = (properties) => ({ type: "object", properties });
  const cabin = { enum: ["economy", "business"] };
  const inputSchema = object({
    days: { type: "integer" },
    on: { type: "string", format: "date" },
    cabin,
    tags: { type: "array", items: cabin },
    legs: { type: "array", items: object({ from: { type: "string" } }) },
  });

  test.each([
    [{ on: { gte: "2027-01-01" }, tags: { sameItems: ["economy"] }, legs: { some: { from: "OSL" } } }, []],
    [{ dayz: { gt: 1, lt: 5 } }, [["unknown-argument", "0/when/dayz"]]],
    [{ cabin: { isOneOf: ["economy", "frist"] } }, [["not-in-enum", "0/when/cabin/isOneOf/1"]]],
    [{ cabin: { not: "frist" } }, [["not-in-enum", "0/when/cabin/not"]]],
    [{ legs: { some: { form: "OSL" } } }, [["unknown-argument", "0/when/legs/some/form"]]],
    [{ tags: { every: { $item: "frist" } } }, [["not-in-enum", "0/when/tags/every/$item"]]],
    [{ days: { some: { $item: 1 } } }, [["type-mismatch", "0/when/days"]]],
    [{ days: { gt: "2027-01-01" } }, [["type-mismatch", "0/when/days/gt"]]],
    [{ days: { sameItems: [1] } }, [["type-mismatch", "0/when/days/sameItems"]]],
    [
      [{ anyOf: [{ not: { arg: "dayz", op: "isPresent" } }] }],
      [["unknown-argument", "0/when/0/anyOf/0/not/arg"]],
    ],
  ])("%j", (when, expected) => {
    expect(brief(lint(setOf([{ when }]), { tools: [{ name: "t", inputSchema }] }))).toEqual(expected);
  });
});

test("a repeated pattern or group is unreachable, also where the index files it", () => {
  for (const whenOf of [(n) => ({ x: { matches: `^order-${n}` } }), (n) => ({ x: { some: { id: n } } })]) {
    const cases = [1, 2, 3, 2].map((n) => ({ when: whenOf(n) }));
    expect(brief(lint(setOf(cases)))).toEqual([["unreachable-case", "3"]]);
  }
});

describe("unset-state", () => {
  const storing = { times: 1, setState: { pickup: "booked", count: 1 } };

  test.each([
    [{ pickup: "boked" }, "pickup", 'Did you mean "booked"?'],
    [{ pikcup: "booked" }, "pikcup", 'Did you mean "pickup"?'],
    [{ count: "1" }, "count", "Did you mean 1?"],
  ])("%j is never stored", (whenState, name, help) => {
    expect(lint(setOf([storing, { whenState }]))).toMatchObject([
      { code: "unset-state", pointer: `/tools/t/cases/1/whenState/${name}`, help },
    ]);
  });

  test("a case does not store what it waits for itself", () => {
    const circular = { whenState: { open: true }, setState: { open: true } };
    expect(brief(lint(setOf([circular])))).toEqual([["unset-state", "0/whenState/open"]]);
  });

  test("null needs no storing, and any set or step may store", () => {
    const waiting = setOf([{ whenState: { pickup: "booked", other: null } }]);
    expect(lint(waiting, { steps: { first: [setOf([storing], "Step")] } })).toEqual([]);
  });
});
