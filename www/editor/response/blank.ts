import { blankOfType } from "../controls/typed.js";
import { objectJson, type Place } from "../state/place.js";
import type { Field } from "./shapes.js";

/** JSON for a new value of this field, ready to fill in. */
export function blankOfField(field: Field | undefined): string {
  if (field?.choices?.length) return JSON.stringify(field.choices[0]);
  if (!field?.members) return blankOfType(field?.type ?? "string");
  const members = [...field.members];
  const required = members.filter(([, member]) => member.required);
  const wanted = required.length > 0 ? required : members.filter(([, member]) => !member.members);
  return objectJson(wanted.map(([key, member]) => [key, blankOfField(member)]));
}

/**
 * JSON with the shape of `values` but blank data. A list is reduced to one item, which has the fields of all its items.
 */
export function blankLike(values: readonly Place[]): string {
  const kind = values.find((each) => each.kind !== "null")?.kind ?? "null";
  if (kind === "array") {
    const items = values.flatMap((each) => each.items);
    return `[${items.length > 0 ? blankLike(items) : ""}]`;
  }
  if (kind !== "object") return blankOfType(kind);
  const byKey = new Map<string, Place[]>();
  for (const member of values.flatMap((each) => each.members)) {
    if (!byKey.get(member.key)?.push(member)) byKey.set(member.key, [member]);
  }
  return objectJson([...byKey].map(([key, members]) => [key, blankLike(members)]));
}
