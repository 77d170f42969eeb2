const EDGE = 48;
const SCROLL_STEP = 14;

function scrollNearEdge(item: Element, y: number): void {
  const pane = item.closest(".pane") as Element;
  const scroller = pane.scrollHeight > pane.clientHeight ? pane : window;
  const { top, bottom } = pane.getBoundingClientRect();
  if (y < Math.max(top, 0) + EDGE) scroller.scrollBy(0, -SCROLL_STEP);
  if (y > Math.min(bottom, innerHeight) - EDGE) scroller.scrollBy(0, SCROLL_STEP);
}

/**
 * Drags the list item whose grip was pressed, and calls `moveBy` with the number of places that it moved. It uses
 * pointer events because HTML's drag and drop does not work by touch. Escape cancels the drag.
 */
export function startDrag(press: PointerEvent, moveBy: (places: number) => void): void {
  if (press.button !== 0) return;
  const grip = press.currentTarget as HTMLElement;
  const item = grip.closest("li") as HTMLElement;
  const list = item.parentElement as HTMLElement;
  const items = [...list.children] as HTMLElement[];
  const from = items.indexOf(item);
  const grabbedAt = press.clientY - list.getBoundingClientRect().top;
  const dragging = new AbortController();
  const { signal } = dragging;
  let to = from;
  let y = press.clientY;

  const follow = (): void => {
    if (signal.aborted) return;
    if (y !== press.clientY) scrollNearEdge(item, y);
    requestAnimationFrame(follow);
  };
  const track = (event: PointerEvent): void => {
    y = event.clientY;
    item.classList.add("dragged");
    item.style.translate = `0 ${y - list.getBoundingClientRect().top - grabbedAt}px`;
    to = items.filter((each) => {
      const { top, height } = each.getBoundingClientRect();
      return each !== item && top + height / 2 < y;
    }).length;
    for (const [index, each] of items.entries()) {
      each.classList.toggle("drop-before", index === to && to < from);
      each.classList.toggle("drop-after", index === to && to > from);
    }
  };
  const end = (): void => {
    dragging.abort();
    item.style.translate = "";
    for (const each of items) each.classList.remove("dragged", "drop-before", "drop-after");
  };
  const drop = (event: PointerEvent): void => {
    track(event);
    end();
    if (to !== from) moveBy(to - from);
  };

  grip.setPointerCapture(press.pointerId);
  grip.addEventListener("pointermove", track, { signal });
  grip.addEventListener("pointerup", drop, { signal });
  grip.addEventListener("lostpointercapture", end, { signal });
  window.addEventListener("keydown", ({ key }) => key === "Escape" && end(), { signal });
  follow();
}
