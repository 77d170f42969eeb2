import { nothing } from "lit";
import { button } from "../controls/buttons.js";
import type { Place } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";

const STEP = 20;

/** The first of a long list's parts, a button for more, and a way to show them all before adding one. */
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
