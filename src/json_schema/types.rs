//! The types that a schema allows.

use crate::value::json::{Kind, Value};

/// A set of JSON types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Types(pub(super) u8);

impl Types {
    pub const TEXT: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    /// Any number, whole or not.
    pub const NUMBER: Self = Self(2 | 4);
    pub const FRACTION: Self = Self(4);
    pub const BOOLEAN: Self = Self(8);
    pub const LIST: Self = Self(16);
    pub const OBJECT: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const ANY: Self = Self(127);

    const NAMES: [(Self, &'static str); 7] = [
        (Self::TEXT, "string"),
        (Self::NUMBER, "number"),
        (Self::INTEGER, "integer"),
        (Self::BOOLEAN, "boolean"),
        (Self::LIST, "array"),
        (Self::OBJECT, "object"),
        (Self::NULL, "null"),
    ];

    pub fn of(value: Value<'_>) -> Self {
        match value.kind() {
            Kind::String => Self::TEXT,
            Kind::Number if value.as_number().is_some_and(|number| number.is_whole()) => Self::INTEGER,
            Kind::Number => Self::FRACTION,
            Kind::True | Kind::False => Self::BOOLEAN,
            Kind::List => Self::LIST,
            Kind::Object => Self::OBJECT,
            Kind::Null => Self::NULL,
        }
    }

    /// Whether the two have a type in common.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The names of the types. Null is left out unless it is the only type.
    pub fn names(self) -> Vec<&'static str> {
        let mut left = if self == Self::NULL { self.0 } else { self.0 & !Self::NULL.0 };
        let mut takes = |types: Self| {
            let is_named = left & types.0 != 0 && (types != Self::NUMBER || left & Self::FRACTION.0 != 0);
            left &= if is_named { !types.0 } else { left };
            is_named
        };
        Self::NAMES.iter().filter(|row| takes(row.0)).map(|row| row.1).collect()
    }

    pub fn only_name(self) -> Option<&'static str> {
        if let [only] = *self.names() { Some(only) } else { None }
    }

    /// The types that a `type` keyword names.
    pub(super) fn stated(keyword: Value<'_>) -> Self {
        let is_named = |name| keyword.is_string(name) || keyword.lists(name);
        Self(Self::NAMES.iter().filter(|row| is_named(row.1)).fold(0, |all, row| all | row.0.0))
    }
}
