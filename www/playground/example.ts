// What the playground holds on a first visit: an agent that books night trains.

import type { MockSet, Scenario } from "toolmock";

const text = (description: string) => ({ type: "string", description });

const tools = [
  {
    name: "find_trains",
    description: "Finds night trains between two cities.",
    kind: "function",
    readOnly: true,
    inputSchema: {
      type: "object",
      required: ["from", "to"],
      properties: {
        from: text("The city of departure."),
        to: text("The city of arrival."),
        travellers: { type: "integer", minimum: 1 },
        berth: { type: "string", enum: ["seat", "couchette", "sleeper"] },
      },
    },
    outputSchema: {
      type: "object",
      properties: {
        trains: {
          type: "array",
          items: {
            type: "object",
            properties: { train: { type: "string" }, departs: { type: "string" }, euros: { type: "number" } },
          },
        },
      },
    },
  },
  {
    name: "book_berth",
    description: "Books places on a train, and charges the traveller.",
    kind: "http",
    request: "POST https://rail.example/v1/bookings",
    readOnly: false,
    inputSchema: {
      type: "object",
      required: ["train"],
      properties: { train: text("A number from find_trains."), travellers: { type: "integer", minimum: 1 } },
    },
  },
  {
    name: "train_status",
    description: "Says whether a train is on time.",
    kind: "http",
    request: "GET https://rail.example/v1/trains/{train}",
    readOnly: true,
    inputSchema: { type: "object", required: ["train"], properties: { train: text("A train's number.") } },
  },
];

const usual: MockSet = {
  version: 1,
  name: "Night trains",
  description: "An example. Change the call in Try it and see what answers.",
  tools: {
    find_trains: {
      cases: [
        {
          label: "Vienna to Venice, small party",
          when: [
            { arg: "from", op: "isOneOf", value: ["Vienna", "Wien"] },
            { arg: "to", op: "is", value: "Venice" },
            { arg: "travellers", op: "between", value: [1, 4] },
          ],
          respond: { json: { trains: [{ train: "N466", departs: "21:39", euros: 89 }] } },
        },
        {
          label: "Too many for one compartment",
          when: [{ arg: "travellers", op: "gt", value: 4 }],
          respond: { text: "Groups of five or more must book by phone.", isError: true },
        },
      ],
      otherwise: { json: { trains: [] } },
    },
    book_berth: {
      kind: "http",
      request: "POST https://rail.example/v1/bookings",
      cases: [
        {
          label: "Busy once, then booked",
          when: [{ arg: "train", op: "is", value: "N466" }],
          respond: [
            { status: 429, text: "Too many requests. Try again." },
            { status: 201, json: { booking: "B-2041", train: "N466" } },
          ],
        },
      ],
      otherwise: { status: 404, text: "No such train." },
    },
  },
};

const storm: MockSet = {
  version: 1,
  name: "Storm in the Alps",
  description: "Goes in front of the usual answers, and cancels the train to Venice.",
  tools: {
    train_status: {
      kind: "http",
      request: "GET https://rail.example/v1/trains/{train}",
      cases: [
        {
          label: "Cancelled",
          when: [{ arg: "train", op: "is", value: "N466" }],
          respond: { json: { status: "cancelled", reason: "Storm damage near Villach" } },
        },
      ],
      otherwise: { status: 503 },
    },
  },
};

/** Only the example's conversation names it, so that sets for another agent are not checked against it. */
const TOOLS_FILE = "night-train-tools.json";

const conversation: Scenario = {
  version: 1,
  scenario: "Booked, then cancelled",
  description: "The agent books a berth. Then a storm cancels the train.",
  tools: TOOLS_FILE,
  sets: ["night-trains.json"],
  steps: [{ name: "storm", sets: ["storm-in-the-alps.json"] }],
  policies: { train_status: { json: { status: "on time" } } },
};

const file = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const EXAMPLE = {
  path: "night-trains.json",
  text: file(usual),
  tools: file(tools),
  call: { tool: "find_trains", args: '{\n  "from": "wien",\n  "to": "Venice",\n  "travellers": 2\n}' },
  files: {
    "night-trains.json": file(usual),
    "storm-in-the-alps.json": file(storm),
    "booked-then-cancelled.json": file(conversation),
    [TOOLS_FILE]: file(tools),
  },
};
