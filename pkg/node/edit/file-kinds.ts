// Tells a project's set and scenario files from its other JSON.

import { isObject } from "../../base/objects.js";
import { withoutBom } from "../../base/text.js";
import { roughFields, isScenario, membersOf, setErrors } from "../../features/authoring/files.js";

/** Other tools' files, which may look like a set or have comments. */
const FOREIGN = /^(package(-lock)?|composer|deno|[tj]sconfig(\..+)?)\.json$/i;

const OUR_SCHEMA = /(^|\/)(set|scenario)\.schema\.json$|toolmock/;

export const isForeignName = (name: string): boolean => FOREIGN.test(name);

/** Folders and files that are never looked into. */
export const isSkipped = (name: string): boolean => name.startsWith(".") || name === "node_modules";

/** Whether the text is meant as a set or a scenario, valid or not. Text that is not JSON could be either. */
export function isMockFile(text: string): boolean {
  const fields = roughFields(text);
  if (!fields) return true;
  if (typeof fields.$schema === "string" && OUR_SCHEMA.test(fields.$schema)) return true;
  if (isScenario(text)) return typeof fields.scenario === "string" || Array.isArray(fields.sets);
  // A fixture such as {"name": "Alice"} also loads, as a set with no tools.
  if (("tools" in fields || "records" in fields || fields.version === 1) && setErrors(text).length === 0)
    return true;
  const hasTools = isObject(fields.tools);
  const hasCases = /"(cases|otherwise)"\s*:/.test(text);
  return "name" in fields ? hasTools || hasCases : hasTools && hasCases;
}

/** A quick test that spares parsing a project's other YAML files. It also recognises a set whose YAML is broken. */
export function mayBeMockYaml(source: string): boolean {
  const text = withoutBom(source);
  const hasField = (name: string): boolean => new RegExp(`^["']?(${name})["']? *:`, "m").test(text);
  return (
    hasField("scenario") || (hasField("tools|records") && /\b(cases|otherwise|rows)["']? *:/.test(source))
  );
}

/** The paths that a scenario names, as written. */
export function referencesIn(text: string): { sets: string[]; tools: string[] } {
  const fields = roughFields(text) ?? {};
  const paths = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");
  const steps = [fields.steps].flat().map(membersOf);
  return { sets: [fields, ...steps].flatMap(({ sets }) => paths(sets)), tools: paths(fields.tools) };
}
