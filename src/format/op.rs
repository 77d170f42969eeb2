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

/// The kind of value that a comparison takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum OperandKind {
    None,
    Text,
    Pattern,
    List,
    Items,
    Number,
    Range,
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

    pub fn takes(self) -> OperandKind {
        match self {
            Self::Is | Self::IsNot | Self::Contains | Self::StartsWith | Self::EndsWith => OperandKind::Text,
            Self::Matches => OperandKind::Pattern,
            Self::IsOneOf => OperandKind::List,
            Self::SameItems => OperandKind::Items,
            Self::Eq | Self::Ne | Self::Lt | Self::Lte | Self::Gt | Self::Gte => OperandKind::Number,
            Self::Between => OperandKind::Range,
            Self::IsEmpty
            | Self::IsNotEmpty
            | Self::IsTrue
            | Self::IsFalse
            | Self::IsPresent
            | Self::IsMissing => OperandKind::None,
        }
    }

    pub fn takes_value(self) -> bool {
        self.takes() != OperandKind::None
    }

    /// Whether `matchCase` can change what the comparison matches.
    pub fn compares_letters(self) -> bool {
        matches!(
            self.takes(),
            OperandKind::Text | OperandKind::Pattern | OperandKind::List | OperandKind::Items
        )
    }

    pub fn names() -> [&'static str; 21] {
        Self::SPELLINGS.map(|row| row.1)
    }
}
