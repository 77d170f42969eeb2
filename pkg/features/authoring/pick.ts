// Picks some of an API's tools for a starter set, by path or by name.

import { ToolmockError } from "../../base/errors.js";
import type { ToolDefinition } from "../../engine/generated/types.js";
import { nearestName, splitRoute } from "../../engine/rules.js";

/** The tools that any of the patterns picks, or all of them if there is no pattern. Throws for a pattern that picks none. */
export function picked<Tool extends ToolDefinition>(tools: Tool[], patterns: readonly string[]): Tool[] {
  if (patterns.length === 0) return tools;
  const kept = new Set(patterns.flatMap((pattern) => pickedBy(pattern, tools)));
  return tools.filter((tool) => kept.has(tool));
}

function pickedBy<Tool extends ToolDefinition>(pattern: string, tools: Tool[]): Tool[] {
  if (typeof pattern !== "string") throw new TypeError("only takes a path or a name, or a list of them.");
  const isPath = pattern.startsWith("/");
  const subjects = tools.map(
    ({ name, request }) => (isPath ? request && splitRoute(request).path : name) ?? "",
  );
  const source = pattern
    .replace(/\/$/, "")
    .split(/\*+/)
    .map((literal) => literal.replace(/[^\w/]/g, "\\$&"))
    .join(".*");
  // A path also picks the paths below it. It may leave out the start, which a document keeps in its server's URL.
  for (const whole of isPath ? [`^${source}(/|$)`, `${source}(/|$)`] : [`^${source}$`]) {
    const regex = new RegExp(whole, "i");
    const found = tools.filter((_tool, index) => regex.test(subjects[index]!));
    if (found.length > 0) return found;
  }
  const meant = nearestName(pattern, subjects);
  const help = meant
    ? `Did you mean ${JSON.stringify(meant)}?`
    : "A path starts with /, and * stands for any text.";
  throw new ToolmockError(
    "bad-value",
    `No tool has the ${isPath ? "path" : "name"} ${JSON.stringify(pattern)}. ${help}`,
  );
}
