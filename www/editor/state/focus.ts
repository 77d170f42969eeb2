const FOCUSABLE = "input, select, textarea, button:not([role=menuitem]), toolmock-code, [tabindex='0']";

function focusWithin(element: Element | undefined): boolean {
  if (!element) return false;
  const candidates = [element, ...element.querySelectorAll(FOCUSABLE)] as HTMLElement[];
  const target = candidates.find((each) => each.matches(`${FOCUSABLE}, h2`) && each.checkVisibility());
  if (!target) return false;
  target.focus({ preventScroll: true });
  // A new field gets a dummy name, so select the name for the user to type over.
  if (target instanceof HTMLInputElement && target.matches(".key")) target.select();
  if (target.matches(".case-title, [data-at$='/label']"))
    target.closest(".case")?.scrollIntoView({ block: "nearest" });
  target.scrollIntoView({ block: "nearest" });
  return true;
}

function marked(root: ShadowRoot, at: string | undefined): Element | undefined {
  return [...root.querySelectorAll<HTMLElement>("[data-at]")].findLast(({ dataset }) => dataset.at === at);
}

/** Focuses the element whose `data-at` is `at`. If there is none, it tries each enclosing pointer in turn. */
export function focusAt(root: ShadowRoot, at: string): void {
  let place = at;
  while (!focusWithin(marked(root, place)) && place !== "") {
    place = place.slice(0, Math.max(0, place.lastIndexOf("/"), place.lastIndexOf("#")));
  }
}

/** Call this before a render, and its result after. If the focused control was removed, a nearby one gets focus. */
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
