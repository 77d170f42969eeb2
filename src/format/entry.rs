//! The tree of a `when` or a `where`. The short form is read into the same tree as the list form.

use super::{Condition, Test};
use crate::value::path::Path;

#[derive(Clone, Debug)]
pub enum Entry {
    Condition(Condition),
    Group(Box<Group>),
}

#[derive(Clone, Debug)]
pub struct Group {
    pub kind: GroupKind,
    pub parts: Vec<Entry>,
    pub has_pattern: bool,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GroupKind {
    AnyOf,
    AllOf,
    /// Holds unless all its parts do.
    Not,
    /// `some` or `every`. The paths of its parts start at an item of the list.
    Items {
        list: Path,
        every: bool,
    },
}

/// Where an entry was written, so that lint can point there.
#[derive(Clone, Debug)]
pub struct Origin {
    /// A JSON Pointer to the entry, relative to the entry's group or else to the `when`.
    pub pointer: Box<str>,
    /// In the short form, the length of the part of `pointer` that leads to the member which names the argument.
    pub member_length: Option<usize>,
}

impl Origin {
    /// The pointer to what the list form has under `field`, such as `/arg` or `/value/2`.
    pub fn pointer_to(&self, field: &str) -> String {
        match self.member_length {
            None => format!("{}{field}", self.pointer),
            Some(length) if field == "/arg" => self.pointer.get(..length).unwrap_or_default().to_owned(),
            Some(_) => format!("{}{}", self.pointer, field.strip_prefix("/value").unwrap_or_default()),
        }
    }
}

impl GroupKind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::AnyOf => "anyOf",
            Self::AllOf => "allOf",
            Self::Not => "not",
            Self::Items { every: false, .. } => "some",
            Self::Items { every: true, .. } => "every",
        }
    }

    pub fn list(&self) -> Option<&Path> {
        if let Self::Items { list, .. } = self { Some(list) } else { None }
    }
}

impl Entry {
    pub fn group(kind: GroupKind, parts: Vec<Self>, origin: Origin) -> Self {
        Self::Group(Box::new(Group { has_pattern: parts.iter().any(Self::has_pattern), kind, parts, origin }))
    }

    pub fn has_pattern(&self) -> bool {
        match self {
            Self::Condition(condition) => matches!(condition.test, Test::Matches(_)),
            Self::Group(group) => group.has_pattern,
        }
    }

    /// The entry's first path for which `wanted` holds. Paths inside `some` and `every` start at an item, and are
    /// skipped.
    pub fn find_path(&self, wanted: fn(&Path) -> bool) -> Option<&Path> {
        match self {
            Self::Group(group) if group.kind.list().is_none() => {
                group.parts.iter().find_map(|part| part.find_path(wanted))
            }
            _ => self.arg().filter(|path| wanted(path)),
        }
    }

    /// The argument that the entry is about. `None` for a group that is about several.
    pub fn arg(&self) -> Option<&Path> {
        match self {
            Self::Condition(condition) => Some(&condition.arg),
            Self::Group(group) => group.kind.list().or_else(|| {
                let mut args = group.parts.iter().map(Self::arg);
                args.next()?.filter(|&first| args.all(|other| other == Some(first)))
            }),
        }
    }
}

/// Visits every condition in the tree. Those inside `some` and `every` have paths that start at an item.
pub fn each_condition<'e>(entries: &'e [Entry], visit: &mut dyn FnMut(&'e Condition)) {
    for entry in entries {
        match entry {
            Entry::Condition(condition) => visit(condition),
            Entry::Group(group) => each_condition(&group.parts, visit),
        }
    }
}

/// Visits the entries that must all hold, going into each `allOf`.
pub fn each_required<'e>(entries: &'e [Entry], visit: &mut dyn FnMut(&'e Entry)) {
    for entry in entries {
        match entry {
            Entry::Group(group) if group.kind == GroupKind::AllOf => each_required(&group.parts, visit),
            _ => visit(entry),
        }
    }
}
