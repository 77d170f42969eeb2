//! What a case asks of a call's arguments: conditions, and a raw match.

use std::cmp::Ordering;

use super::Op;
#[cfg(feature = "schema")]
use super::written;
use crate::value::json::Json;
use crate::value::number::Number;
use crate::value::path::Path;
use crate::value::pattern::Pattern;
use crate::value::text::LetterCase;

/// A comparison on one argument.
#[derive(Debug)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Condition {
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
}

/// A match with no coercion: letter case counts and null is not absence. Every key given must hold.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct RawMatch {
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
#[derive(Debug)]
pub(crate) enum Test {
    /// `is` and `isOneOf`.
    OneOf(Box<[Operand]>),
    IsNot(Box<Operand>),
    /// The text is already in its comparable form.
    Has(Affix, Box<str>),
    Matches(Box<Pattern>),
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
}

/// Where in a text a part must stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Affix {
    Anywhere,
    Start,
    End,
}

/// A value that an argument may be the same as.
#[derive(Debug)]
pub(crate) struct Operand {
    pub json: Json,
    /// Its text, in comparable form.
    pub text: Box<str>,
}
