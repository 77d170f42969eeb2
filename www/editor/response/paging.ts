import { nothing } from "lit";
import { button } from "../controls/buttons.js";
import type { Place } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";

const STEP = 20;

/**
 * Shows the first of a long list's `parts`, with a button for more. Call `makeRoom` before adding a part, to show them
 * all.
 */
export function paged(workspace: Workspace, list: Place, parts: readonly Place[]) {
  const mark = `${list.pointer}#shown`;
  const count = Number(workspace.marks.get(mark) ?? STEP);
  const left = parts.length - count;
  const showMore = (): void => workspace.mark(mark, count + STEP * 2, parts[count]?.pointer);
  return {
    shown: parts.slice(0, count),
    more:
      left > 0
        ? button(`Show more (${left.toLocaleString("en")} left)`, showMore, { look: "small" })
        : nothing,
    makeRoom: (): unknown => workspace.marks.set(mark, Math.max(count, parts.length + 1)),
  };
}
