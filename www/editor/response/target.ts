import type { Place } from "../state/place.js";
import type { ToolFacts } from "../state/tool-facts.js";

/** A response, and whose it is. */
export interface ResponseTarget {
  tool: ToolFacts;
  /** Absent for a tool's `otherwise`. */
  mockCase?: Place;
  response: Place;
}
