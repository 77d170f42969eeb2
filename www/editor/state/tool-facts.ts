import type { ToolDefinition } from "toolmock";
import { argumentPaths, sessionOf, type ToolKind } from "../../../pkg/entries/authoring.js";
import { memoizeLast } from "../../base/memoize.js";
import type { Place } from "./place.js";
import type { Workspace } from "./workspace.js";

export type ArgumentPath = ReturnType<typeof argumentPaths>[number];

export const KIND_NAMES: Record<ToolKind, string> = { function: "Function", http: "HTTP", mcp: "MCP" };

/** A tool, as the set and the agent's definitions together describe it. */
export interface ToolFacts {
  name: string;
  place: Place;
  kind: ToolKind;
  request: string | undefined;
  /** The method of its request. */
  method: string | undefined;
  /** Whether a real call could change something. */
  mayWrite: boolean;
  shape: string | undefined;
  definition: ToolDefinition | undefined;
  paths: readonly ArgumentPath[];
}

/** A response, with the tool and the case that it belongs to. */
export interface ResponseTarget {
  tool: ToolFacts;
  /** Absent for a tool's `otherwise`. */
  mockCase?: Place;
  response: Place;
}

const pathsOf = memoizeLast((definition: ToolDefinition | undefined) =>
  definition ? argumentPaths(definition) : [],
);

export function toolFacts(workspace: Workspace, name: string): ToolFacts {
  const place = workspace.root.get("tools").get(name);
  const known = sessionOf(workspace.analysis.mocks).engine.tool(name);
  const definition = workspace.definitions.find((each) => each.name === name);
  return {
    name,
    place,
    kind: known?.kind ?? "function",
    request: known?.request,
    method: known?.method,
    mayWrite: known?.mayWrite ?? true,
    shape: place.get("shape").string,
    definition,
    paths: pathsOf(definition),
  };
}

/** A new tool states its kind and request, so that the set also works where the definitions are not given. */
export function newToolJson(workspace: Workspace, name: string, route?: string): string {
  const { kind, request = route } = workspace.definitions.find((each) => each.name === name) ?? {};
  return JSON.stringify({ kind: kind === "function" ? undefined : kind, request, cases: [] });
}
