// tau-bench's airline as a set over its three tables, held to the results that its real tools gave.

import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { readData } from "../support/data.js";

/** The flights that can be booked on a day, each with that day's seats and prices in place of its calendar. */
const bookable = (flights, date) =>
  flights
    .filter(({ dates }) => dates[date]?.status === "available")
    .map(({ dates, ...flight }) => ({ ...flight, ...dates[date] }));

function searchOneStop({ origin, destination, date }, { records }) {
  const trips = bookable(records.list("flights", { origin }), date).flatMap((first) => {
    const arrival = first.scheduled_arrival_time_est;
    const nextDay = arrival.includes("+1") ? `2024-05-${Number(date.slice(-2)) + 1}` : date;
    // The real tool gives the second flight the first day's seats and prices, even when it leaves a day later.
    return bookable(records.list("flights", { origin: first.destination, destination }), date)
      .filter((second) => arrival <= second.scheduled_departure_time_est)
      .map((second) => [
        { ...first, date },
        { ...second, date: nextDay },
      ]);
  });
  return { json: trips };
}

function cancel({ reservation_id: id }, { record, records }) {
  const refunds = record.payment_history.map((payment) => ({ ...payment, amount: -payment.amount }));
  const cancelled = {
    ...record,
    payment_history: [...record.payment_history, ...refunds],
    status: "cancelled",
  };
  records.set("reservations", id, cancelled);
  return { json: cancelled };
}

const byKey = (from, key, respond, noun) => ({
  cases: [{ find: { from, key }, respond }],
  otherwise: { isError: true, text: `Error: ${noun} not found` },
});

const airline = {
  name: "Airline",
  tools: {
    get_user_details: byKey("users", "{{user_id}}", { json: "{{$record}}" }, "user"),
    get_reservation_details: byKey(
      "reservations",
      "{{reservation_id}}",
      { json: "{{$record}}" },
      "reservation",
    ),
    cancel_reservation: byKey("reservations", "{{reservation_id}}", cancel, "reservation"),
    search_direct_flight: {
      otherwise: ({ origin, destination, date }, { records }) => ({
        json: bookable(records.list("flights", { origin, destination }), date),
      }),
    },
    search_onestop_flight: { otherwise: searchOneStop },
  },
};

const OTHER_WRITE = /^(book|update|send)_/;

/** Call ids repeat within a run, so results are paired with calls by position. */
function callsBeforeAnotherWrite({ traj }) {
  const results = traj.filter(({ role }) => role === "tool");
  const calls = traj
    .flatMap((message) => message.tool_calls ?? [])
    .map(({ function: { name, arguments: args } }, index) => ({
      name,
      args,
      result: results[index].content,
    }));
  const end = calls.findIndex(({ name }) => OTHER_WRITE.test(name));
  return calls.slice(0, end < 0 ? undefined : end).filter(({ name }) => name in airline.tools);
}

/**
 * The real tools wrote spaces after commas and colons, but the order of keys must still agree.
 * When the runs were recorded, an address's "state" was still named "province".
 */
const asTheTablesHaveIt = (result) => JSON.stringify(JSON.parse(result)).replace('"province":', '"state":');

test("one set answers the look-ups and cancellations of all fifty runs as the real tools did", (context) => {
  const table = (name) => [name, { rows: readData(context, `tau-bench/airline-${name}.json`) }];
  const base = createMocks(airline, {
    records: Object.fromEntries(["flights", "reservations", "users"].map(table)),
  });
  const counts = {};
  for (const run of JSON.parse(readData(context, "tau-bench/airline-runs.json"))) {
    const mocks = base.fork();
    const cancelled = [];
    for (const { name, args, result } of callsBeforeAnotherWrite(run)) {
      expect(mocks.call(name, args).response.body, `${name} in task ${run.task_id}`).toBe(
        asTheTablesHaveIt(result),
      );
      counts[name] = (counts[name] ?? 0) + 1;
      if (name === "cancel_reservation") cancelled.push(JSON.parse(args).reservation_id);
    }
    expect(mocks.changes().map(({ key }) => key)).toEqual(cancelled.toSorted());
  }
  expect(counts).toEqual({
    get_user_details: 29,
    get_reservation_details: 93,
    search_direct_flight: 37,
    search_onestop_flight: 8,
    cancel_reservation: 11,
  });
  expect(base.changes()).toEqual([]);
});
