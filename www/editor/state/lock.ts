/**
 * Stops typing in the fields of something that is read-only. That is a courtesy, as every edit is refused anyway.
 * Buttons stay as they are, since many of them only open or unfold a part.
 */
export function lockFields(root: ParentNode): void {
  for (const field of root.querySelectorAll(":is(input, textarea, toolmock-code):not([scratch], .try *)"))
    field.toggleAttribute("readonly", true);
  for (const choice of root.querySelectorAll(":is(select, [type=checkbox]):not(.try *)"))
    choice.toggleAttribute("disabled", true);
}
