//! The checks of groups, as a tree.

use super::check::{Check, CheckKind};
use super::condition::{MALFORMED, Scope, absence};
use super::hint::{self, MAX_CANDIDATES};
use crate::format::{Entry, Group, GroupKind};
use crate::matching::{all_hold, items_hold};
use crate::value::json::{Kind, Value};
use crate::value::mask::Mask;
use crate::value::path::{Path, path_in_item};

fn distance_of(checks: &[Check]) -> usize {
    checks.iter().map(|check| check.distance).sum()
}

impl Scope<'_, '_> {
    pub fn group(&self, group: &Group) -> Check {
        let name = group.kind.name();
        if let GroupKind::Items { list, every } = &group.kind {
            return self.over_items(name, list, *every, &group.parts);
        }
        let parts = self.checks(&group.parts);
        let right = parts.iter().filter(|part| part.holds).count();
        let (holds, reason, distance) = match (&group.kind, right == parts.len()) {
            _ if self.arguments.malformed().is_some() => (false, MALFORMED, None),
            (GroupKind::AnyOf, _) if right > 0 => (true, "a part holds", None),
            (GroupKind::AnyOf, _) => (false, "no part holds", parts.iter().map(|part| part.distance).min()),
            (GroupKind::Not, true) => (false, "what it rules out holds", None),
            (GroupKind::Not, false) => (true, "what it rules out does not hold", None),
            (_, true) => (true, "every part holds", None),
            (_, false) => (false, "not every part holds", Some(distance_of(&parts))),
        };
        let check = Check::new(CheckKind::When, name, holds, reason);
        Check { distance: distance.unwrap_or(check.distance), parts, ..check }
    }

    fn over_items(&self, name: &'static str, path: &Path, every: bool, parts: &[Entry]) -> Check {
        // A path with `[*]` can find several lists. The one that holds is shown, or else the first with items.
        let has_items = |found: Option<Value<'_>>| found.is_some_and(|found| found.items().next().is_some());
        let mut shown = None;
        let holds = self.arguments.any(path, &mut |found| {
            let holds = found.is_some_and(|list| items_hold(list, every, parts, self.arguments));
            if holds || !has_items(shown) {
                shown = found.or(shown);
            }
            holds
        });
        let check = |reason: &str| {
            Check::new(CheckKind::When, name, holds, reason).on(path.as_str(), None, shown, self.mask)
        };
        let Some(list) = shown.filter(|_| has_items(shown)) else {
            let reason = match shown.map(Value::kind) {
                _ if self.arguments.malformed().is_some() => MALFORMED,
                Some(Kind::List) => "the list is empty",
                _ => absence(shown).unwrap_or("the argument is not a list"),
            };
            let hint = match shown {
                Some(value) => hint::list_as_text(value),
                None => self.search_for(path, |other| items_hold(other, every, parts, self.arguments)),
            };
            return check(reason).with_hint(hint);
        };
        let (item, parts) = self.telling_item(path, list, parts, holds, every);
        let reason = match (holds, every) {
            (true, true) => "each item meets it, as the first does".to_owned(),
            (true, false) => format!("item {item} meets it"),
            (false, true) => format!("item {item} does not meet it"),
            (false, false) => format!("no item meets it, and item {item} comes nearest"),
        };
        Check { item: Some(item), distance: distance_of(&parts), parts, ..check(&reason) }
    }

    /// The index and the checks of the item to show: the first that decides the group, or the nearest when no item
    /// meets a `some`.
    fn telling_item(
        &self,
        path: &Path,
        list: Value<'_>,
        parts: &[Entry],
        holds: bool,
        every: bool,
    ) -> (usize, Vec<Check>) {
        let mut items = list.items().enumerate();
        if holds || every {
            let deciding =
                items.find(|&(_, item)| self.arguments.in_item(item, |item| all_hold(parts, item)) == holds);
            return deciding
                .map(|(index, item)| (index, self.item_checks(path, index, item, parts)))
                .unwrap_or_default();
        }
        let tried = items
            .take(MAX_CANDIDATES)
            .map(|(index, item)| (index, self.item_checks(path, index, item, parts)));
        tried.min_by_key(|(_, checks)| distance_of(checks)).unwrap_or_default()
    }

    /// The checks name their arguments by the whole path, such as `legs[1].from`, and so does the mask.
    fn item_checks(&self, list: &Path, index: usize, item: Value<'_>, parts: &[Entry]) -> Vec<Check> {
        let place = format!("{}[{index}]", list.as_str());
        let replace = |path: &str, text: &str| self.mask.0?(&path_in_item(&place, path), text);
        let mut checks = Vec::new();
        self.arguments.in_item(item, |arguments| {
            let mask = if self.mask.is_none() { Mask::NONE } else { Mask(Some(&replace)) };
            checks = Scope { entries: parts, arguments, mask, holder: "item" }.checks(parts);
            true
        });
        for check in &mut checks {
            check.each_mut(&mut |check| check.arg = check.arg.take().map(|arg| path_in_item(&place, &arg)));
        }
        checks
    }
}
