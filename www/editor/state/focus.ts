const FOCUSABLE = "input, select, textarea, button:not([role=menuitem]), toolmock-code, [tabindex='0']";

function focusWithin(element: Element | undefined): boolean {
  if (!element) return false;
  const candidates = [element, ...element.querySelectorAll(FOCUSABLE)] as HTMLElement[];
  const target = candidates.find((each) => each.matches(`${FOCUSABLE}, h2`) && each.checkVisibility());
  if (!target) return false;
  target.focus({ preventScroll: true });
  // A field's name starts as a placeholder to type over.
  if (target instanceof HTMLInputElement && target.matches(".key")) target.select();
  if (target.matches(".case-title, [data-at$='/label']"))
    target.closest(".case")?.scrollIntoView({ block: "nearest" });
  target.scrollIntoView({ block: "nearest" });
  return true;
}

function marked(root: ShadowRoot, at: string | undefined): Element | undefined {
  return [...root.querySelectorAll<HTMLElement>("[data-at]")].findLast(({ dataset }) => dataset.at === at);
}

/** Focuses what has this `data-at`, or else what stands for the nearest place around it. */
export function focusAt(root: ShadowRoot, at: string): void {
  let place = at;
  while (!focusWithin(marked(root, place)) && place !== "") {
    place = place.slice(0, Math.max(0, place.lastIndexOf("/"), place.lastIndexOf("#")));
  }
}

/** Call before a render. If that removes the focused control, the returned function focuses the nearest one left. */
export function guardFocus(root: ShadowRoot): () => void {
  const active = root.activeElement as HTMLElement | null;
  const ancestors: Element[] = [];
  for (let each = active?.parentElement; each; each = each.parentElement) ancestors.push(each);
  return () => {
    if (!active || active.isConnected || root.activeElement) return;
    const successor = active.dataset.at === undefined ? undefined : marked(root, active.dataset.at);
    [successor, ...ancestors.filter((each) => each.isConnected)].some(focusWithin);
  };
}
