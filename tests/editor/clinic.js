// An agent's tools and a set for them, which the editor's tests start from.

const object = (properties, required = []) => ({ type: "object", properties, required });
const text = { type: "string" };

export function clinicTools(origin = "https://clinic.example") {
  return [
    {
      name: "find_slots",
      description: "Lists free appointment slots in a city.",
      kind: "http",
      request: `GET ${origin}/v1/{city}/slots`,
      readOnly: true,
      inputSchema: object(
        {
          city: text,
          specialty: { type: "string", enum: ["cardiology", "dermatology", "general"] },
          days: { type: "integer" },
          urgent: { type: "boolean" },
          patient: object({ name: text, age: { type: "number" } }),
          tags: { type: "array", items: text },
        },
        ["city"],
      ),
      outputSchema: {
        type: "array",
        items: object({ id: text, at: text, price: { type: "number" } }, ["id", "at"]),
      },
    },
    {
      name: "book",
      description: "Books a slot for a patient.",
      kind: "http",
      request: `POST ${origin}/v1/bookings`,
      readOnly: false,
      inputSchema: object({ slot: text, name: text }, ["slot"]),
    },
    {
      name: "search_notes",
      description: "Searches the handbook.",
      kind: "mcp",
      readOnly: true,
      inputSchema: object({ query: text }),
    },
    {
      name: "send_text",
      description: "Sends a message to a phone.",
      kind: "function",
      readOnly: false,
      inputSchema: object({ to: text }),
    },
  ];
}

export const clinic = {
  version: 1,
  name: "Clinic, busy week",
  description: "Cardiology has one slot; booking is rate limited once.",
  tools: {
    find_slots: {
      cases: [
        {
          label: "Cardiology soon",
          when: [
            { arg: "specialty", op: "is", value: "cardiology" },
            { arg: "days", op: "between", value: [1, 14] },
          ],
          respond: { json: [{ id: "s1", at: "09:30" }] },
        },
        {
          label: "Closed in Bern",
          when: [{ arg: "city", op: "is", value: "Bern" }],
          respond: { status: 503, text: "down" },
        },
        {
          label: "Urgent",
          when: [{ arg: "urgent", op: "isTrue" }],
          respond: { json: [{ id: "u1", at: "08:00" }] },
        },
      ],
      otherwise: { json: [] },
    },
    book: {
      cases: [
        {
          raw: { subset: { slot: "s1" } },
          respond: [{ status: 429, text: "slow down" }, { json: { booked: true } }],
        },
      ],
    },
  },
};
