//! What a case asks of a call's arguments: conditions, and a raw match.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Op, Origin};
use crate::value::json::Json;
use crate::value::number::Number;
use crate::value::path::Path;
use crate::value::pattern::Pattern;
use crate::value::text::LetterCase;

/// A comparison on one argument.
#[derive(Clone, Debug)]
pub struct Condition {
    pub arg: Path,
    pub op: Op,
    /// The value as written, for comparisons that take one.
    pub value: Option<Json>,
    pub case: LetterCase,
    pub test: Test,
    pub origin: Origin,
}

/// A match with no coercion: letter case counts and null is not absence. Every key given must hold.
#[derive(Debug, Default)]
pub struct RawMatch {
    /// The arguments include this. Objects may have more keys; lists match by position.
    pub subset: Option<Json>,
    /// The arguments are this, apart from the paths in `ignore`.
    pub equals: Option<Json>,
    /// Paths that `equals` leaves out.
    pub ignore: Vec<Path>,
    /// A pattern to find in the argument text as it was sent.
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
    /// Holds when the argument compares with `against` as `order` says, or with `is` false, when it does not. `lte`,
    /// for example, is "not greater".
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
    /// A comparison of a `where` that was filled with a value that does not suit it. It is always false.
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
