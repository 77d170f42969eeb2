import { argumentPaths, pathSteps } from "../../../pkg/entries/authoring.js";
import { memoizeLast } from "../../base/memoize.js";
import type { ToolFacts } from "../state/tool-facts.js";

/** What the form knows about a part of a body before it sees the value. */
export interface Field {
  /** A JSON Schema type, or "unknown". */
  type: string;
  /** The caption. The default is the field's key. */
  label?: string;
  about?: string | undefined;
  choices?: readonly unknown[] | undefined;
  required?: boolean;
  members?: Map<string, Field>;
  item?: Field;
}

export const SHAPE_CHOICES = [
  { value: "", label: "Anything" },
  { value: "table", label: "A table of columns and rows" },
  { value: "documents", label: "Documents found by a search" },
  { value: "form", label: "A form submission" },
  { value: "reminder", label: "A reminder" },
  { value: "escalation", label: "An escalation to a person" },
];

const text = (label: string, about?: string): Field => ({ type: "string", label, about, required: true });
const group = (members: Record<string, Field>, label?: string): Field => ({
  type: "object",
  members: new Map(Object.entries(members)),
  ...(label && { label }),
});
const receipt = (members: Record<string, Field>): Field =>
  group({ status: { ...text("Status"), choices: ["accepted", "failed"] }, ...members, error: text("Error") });

const hit = group(
  {
    title: text("Title"),
    text: text("Passage"),
    source: text("Source"),
    score: { type: "number", label: "Score", required: true },
  },
  "Hit",
);

/** The fields for each `shape`. They must match the bodies of the engine's response templates. */
const SHAPES = new Map<string, Field>([
  ["table", group({ error: text("Error") })],
  ["documents", group({ hits: { type: "array", label: "Hits", item: hit } })],
  ["form", receipt({ submissionId: text("Submission ID"), fields: group({}, "Submitted fields") })],
  [
    "reminder",
    receipt({
      reminderId: text("Reminder ID"),
      at: text("Time", "Such as 2030-01-15T09:30:00Z"),
      message: text("Message"),
    }),
  ],
  ["escalation", receipt({ ticketId: text("Ticket ID"), team: text("Team"), message: text("Message") })],
]);

/** Builds a tree of fields from the engine's flat list of paths, in which each parent comes before its children. */
function fieldOfPaths(paths: ReturnType<typeof argumentPaths>): Field {
  const root: Field = { type: "object" };
  const above: { path: string; field: Field }[] = [];
  for (const { path, type, required, description, enum: choices } of paths) {
    // A top-level argument's path is its key as it is, even one with a dot.
    const isPartOf = (outer: string): boolean => path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
    above.length = above.findLastIndex((each) => isPartOf(each.path)) + 1;
    const parent = above.at(-1)?.field ?? root;
    const step = parent === root ? path : pathSteps(path).at(-1);
    const field: Field = { type, required, about: description, choices };
    if (typeof step === "string") (parent.members ??= new Map()).set(step, field);
    else parent.item = field;
    above.push({ path, field });
  }
  return root;
}

const fieldOfSchema = memoizeLast((schema: object): Field | undefined => {
  const paths = argumentPaths({ inputSchema: schema });
  if (paths.length > 0) return fieldOfPaths(paths);
  // The engine lists paths only for an object, so wrap any other schema as the member of an object.
  const { $defs, definitions } = schema as Record<string, unknown>;
  const inputSchema = { $defs, definitions, properties: { body: schema } };
  return fieldOfPaths(argumentPaths({ inputSchema })).members?.get("body");
});

/** The body's layout: that of the tool's shape, or else of its output schema. */
export function bodyField({ shape, definition }: ToolFacts): Field | undefined {
  return SHAPES.get(shape ?? "") ?? (definition?.outputSchema && fieldOfSchema(definition.outputSchema));
}
