/**
 * Makes the fields under `root` read-only. This only informs the user, because every edit is refused anyway. Buttons
 * stay enabled, since many of them only open or unfold a section.
 */
export function lockFields(root: ParentNode): void {
  for (const field of root.querySelectorAll(":is(input, textarea, toolmock-code):not([scratch], .try *)"))
    field.toggleAttribute("readonly", true);
  for (const choice of root.querySelectorAll(":is(select, [type=checkbox]):not(.try *)"))
    choice.toggleAttribute("disabled", true);
}
