/** A counter in a table. `add` is data, and `double` a function over the same row. */
export const counterSet = (routed = false, double = doubling) => ({
  name: "Counter",
  records: { counters: { rows: [{ id: "c", n: 1 }] } },
  tools: {
    set: {
      request: routed ? "POST https://count.example/set" : undefined,
      cases: [
        { find: { from: "counters", key: "c" }, update: { n: "{{n}}" }, respond: { json: "{{$record}}" } },
      ],
    },
    double: {
      request: routed ? "POST https://count.example/double" : undefined,
      cases: [{ find: { from: "counters", key: "c" }, respond: double }],
    },
  },
});

export async function doubling(_args, { record, records }) {
  await new Promise((resolve) => setTimeout(resolve, 1));
  const row = { ...record, n: record.n * 2 };
  records.set("counters", "c", row);
  return { json: row };
}

export const changedTo = (n) => [
  { table: "counters", key: "c", before: { id: "c", n: 1 }, after: { id: "c", n } },
];
