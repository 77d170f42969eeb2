//! The comparisons and their spellings.

use serde::Serialize;

/// A comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Comparison"))]
#[serde(rename_all = "camelCase")]
pub enum Op {
    Is,
    IsNot,
    Contains,
    StartsWith,
    EndsWith,
    Matches,
    IsOneOf,
    IsEmpty,
    IsNotEmpty,
    Eq,
    Ne,
    Lt,
    Lte,
    Gt,
    Gte,
    Between,
    IsTrue,
    IsFalse,
    IsPresent,
    IsMissing,
    SameItems,
}

impl Op {
    /// Each comparison with its name, then the other ways that people type it.
    const SPELLINGS: [(Self, &'static str, &'static [&'static str]); 21] = [
        (Self::Is, "is", &[]),
        (Self::IsNot, "isNot", &[]),
        (Self::Contains, "contains", &[]),
        (Self::StartsWith, "startsWith", &[]),
        (Self::EndsWith, "endsWith", &[]),
        (Self::Matches, "matches", &["matchespattern"]),
        (Self::IsOneOf, "isOneOf", &[]),
        (Self::IsEmpty, "isEmpty", &[]),
        (Self::IsNotEmpty, "isNotEmpty", &[]),
        (Self::Eq, "eq", &["=", "=="]),
        (Self::Ne, "ne", &["!=", "≠"]),
        (Self::Lt, "lt", &["<"]),
        (Self::Lte, "lte", &["<=", "≤"]),
        (Self::Gt, "gt", &[">"]),
        (Self::Gte, "gte", &[">=", "≥"]),
        (Self::Between, "between", &["isbetween"]),
        (Self::IsTrue, "isTrue", &[]),
        (Self::IsFalse, "isFalse", &[]),
        (Self::IsPresent, "isPresent", &[]),
        (Self::IsMissing, "isMissing", &[]),
        (Self::SameItems, "sameItems", &[]),
    ];

    /// Reads a comparison as people type it: letter case, spaces, `_` and `-` do not count.
    pub fn parse(typed: &str) -> Option<Self> {
        if let Some(row) = Self::SPELLINGS.iter().find(|row| row.1.len() == typed.len() && row.1 == typed) {
            return Some(row.0);
        }
        let bare: String =
            typed.chars().filter(|&letter| !letter.is_whitespace() && !"_-".contains(letter)).collect();
        let spelled = |spelling: &&str| spelling.eq_ignore_ascii_case(&bare);
        Self::SPELLINGS
            .iter()
            .find(|(_, name, others)| spelled(name) || others.iter().any(spelled))
            .map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        Self::SPELLINGS.iter().find(|row| row.0 == self).map_or("", |row| row.1)
    }

    /// The signs that may stand for the comparison's name, such as `>=`.
    pub fn signs(self) -> impl Iterator<Item = &'static str> {
        let spellings = Self::SPELLINGS.into_iter().filter(move |row| row.0 == self).flat_map(|row| row.2);
        spellings.copied().filter(|spelling| !spelling.starts_with(char::is_alphabetic))
    }

    pub fn takes_value(self) -> bool {
        use Op::{IsEmpty, IsFalse, IsMissing, IsNotEmpty, IsPresent, IsTrue};
        !matches!(self, IsEmpty | IsNotEmpty | IsTrue | IsFalse | IsPresent | IsMissing)
    }

    pub fn names() -> [&'static str; 21] {
        Self::SPELLINGS.map(|row| row.1)
    }
}
