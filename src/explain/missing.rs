//! Looks through a call for an argument that a case needs and does not find.

use super::hint::{Hint, MAX_CANDIDATES, MAX_VALUE_BYTES, hint};
use crate::format::Op;
use crate::value::json::{Kind, Value};
use crate::value::mask::Mask;
use crate::value::path::{Path, Step, follow, push_step};
use crate::value::wording::{closest, preview, quoted, shown};

pub(super) struct Search<'s, 'a> {
    pub mask: Mask<'s>,
    /// What is looked through: a call, a row or an item.
    pub holder: &'static str,
    /// Whether the case would take this value. Of several cases that miss an argument, one that would take the
    /// misplaced value is the nearest.
    pub would_do: &'s dyn Fn(Value<'a>) -> bool,
    /// Whether the case asks for this key too, which is then no misspelling of another.
    pub is_expected: &'s dyn Fn(&str) -> bool,
}

impl<'a> Search<'_, 'a> {
    /// Why a path finds nothing: a similar name, a value of another shape on the way, or the name at another depth.
    pub fn along(&self, path: &Path, root: Value<'a>) -> Option<Hint> {
        let whole = [Step::Key(path.as_str().into())];
        let steps = if path.steps().is_empty() { &whole } else { path.steps() };
        let mut here = root;
        let mut walked = String::new();
        let steps = match path.after_item().filter(|_| self.holder == "item") {
            Some(rest) => {
                walked.push_str("$item");
                rest
            }
            None if Op::parse(path.as_str()).is_some() && self.holder == "item" && !root.is_container() => {
                return hint(format!(
                    "Here {} names a member. To compare the item itself, put it under \"$item\".",
                    quoted(path.as_str())
                ));
            }
            None => steps,
        };
        for step in steps {
            let mut next = None;
            follow(std::slice::from_ref(step), here, &mut |found| {
                next = found;
                true
            });
            let Some(next) = next else {
                return self.dead_end(here, &walked, step).or_else(|| match steps.last()? {
                    Step::Key(key) => self.elsewhere(key, root),
                    _ => None,
                });
            };
            push_step(&mut walked, step);
            here = next;
        }
        None
    }

    fn dead_end(&self, here: Value<'a>, walked: &str, step: &Step) -> Option<Hint> {
        let name = if walked.is_empty() { format!("The {}", self.holder) } else { quoted(walked) };
        match (here.kind(), step) {
            (Kind::Object, Step::Key(key)) => self.similar_key(key, here),
            (Kind::List, Step::Key(_)) => {
                hint(format!("{name} is a list, so the path needs [*] or an index after it."))
            }
            (Kind::List | Kind::Null, _) => None,
            (Kind::String, _) if here.source().starts_with("\"{") || here.source().starts_with("\"[") => {
                hint(format!(
                    "{name} was sent as text that holds JSON, and a path does not look inside text."
                ))
            }
            _ => {
                let value = preview(self.mask.value(walked, here).value());
                hint(format!("{name} is {} ({value}), so the path ends there.", here.type_name()))
            }
        }
    }

    pub fn similar_key(&self, key: &str, object: Value<'a>) -> Option<Hint> {
        let keys: Vec<_> = object.members().take(MAX_CANDIDATES).map(|(key, _)| key).collect();
        let similar = closest(key, keys.iter().map(AsRef::as_ref)).filter(|it| !(self.is_expected)(it))?;
        let text = format!(
            "The {} has no {}, but it has {}. Names are exact.",
            self.holder,
            quoted(key),
            quoted(similar)
        );
        Some(self.standing_in(object.get(similar)?, text))
    }

    pub fn elsewhere(&self, key: &str, root: Value<'a>) -> Option<Hint> {
        if root.source().len() > MAX_VALUE_BYTES {
            return None;
        }
        let (place, value) = Self::find_key(key, root, "")?;
        Some(self.standing_in(
            value,
            format!("The {} has {} at another place: {}.", self.holder, quoted(key), shown(&place)),
        ))
    }

    fn find_key(wanted: &str, object: Value<'a>, walked: &str) -> Option<(String, Value<'a>)> {
        object.members().find_map(|(key, value)| {
            let mut path = walked.to_owned();
            push_step(&mut path, &Step::Key(key.as_ref().into()));
            if key == wanted { Some((path, value)) } else { Self::find_key(wanted, value, &path) }
        })
    }

    fn standing_in(&self, value: Value<'a>, text: String) -> Hint {
        Hint { text, distance: if (self.would_do)(value) { 2 } else { 6 } }
    }
}
