//! What a case asks of a call's arguments: conditions, and a raw match.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[cfg(feature = "schema")]
use super::written;
use super::{Op, Origin};
use crate::value::json::Json;
use crate::value::number::Number;
use crate::value::path::Path;
use crate::value::pattern::Pattern;
use crate::value::text::LetterCase;

/// A comparison on one argument.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct Condition {
    /// An argument's name, or a path such as `patient.name`, `legs[0].from` or `tags[*]`.
    #[cfg_attr(feature = "schema", schemars(with = "String", length(min = 1)))]
    pub arg: Path,
    pub op: Op,
    /// What to compare with, for comparisons that take a value.
    pub value: Option<Json>,
    /// Whether letter case counts. False by default.
    #[cfg_attr(feature = "schema", schemars(rename = "matchCase", with = "Option<bool>"))]
    pub case: LetterCase,
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub test: Test,
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub origin: Origin,
}

/// A match with no coercion: letter case counts and null is not absence. Every key given must hold.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct RawMatch {
    /// The arguments include this. Objects may have more keys; lists match by position.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::ByName<Json>>"))]
    pub subset: Option<Json>,
    /// The arguments are this, apart from the paths in `ignore`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::ByName<Json>>"))]
    pub equals: Option<Json>,
    /// Paths that `equals` leaves out.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<String>>"))]
    pub ignore: Vec<Path>,
    /// A pattern to find in the argument text as it was sent.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub matches: Option<(Json, Pattern)>,
}

/// A condition's comparison, with its value checked and ready to use.
#[derive(Clone, Debug)]
pub enum Test {
    /// `is` and `isOneOf`.
    OneOf(Box<[Operand]>),
    IsNot(Box<Operand>),
    /// The text is already in its comparable form.
    Has(Affix, Box<str>),
    Matches(Arc<Pattern>),
    Empty(bool),
    /// Holds when the argument's order against the number is, or is not, the one given.
    Order {
        against: Number,
        order: Ordering,
        is: bool,
    },
    Between(Box<(Number, Number)>),
    Flag(bool),
    Present(bool),
    /// The value is a list.
    SameItems(Box<Json>),
    Dates(Box<Dates>),
    /// A comparison of a `where` whose value is filled for each call, from the slot with this number. Until then it is false.
    Open(usize),
    /// One whose filled value does not suit it, which makes it false.
    Unsuited,
}

/// The dates that a comparison takes.
#[derive(Clone, Debug)]
pub struct Dates {
    /// Whether instants are compared, and not calendar dates.
    pub with_time: bool,
    /// On the scale of `Moment::tick`.
    pub ticks: RangeInclusive<i128>,
    /// False for `ne`, which takes every date outside them.
    pub inside: bool,
}

/// Where in a text a part must stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affix {
    Anywhere,
    Start,
    End,
}

/// A value that an argument may be the same as.
#[derive(Clone, Debug)]
pub struct Operand {
    pub json: Json,
    /// Its text, in comparable form.
    pub text: Box<str>,
}
