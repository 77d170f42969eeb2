//! One thing that a case needs, beside what the call has.

use serde::{Serialize, Serializer};

use super::hint::Hint;
use crate::value::json::Value;
use crate::value::mask::{Mask, Masked};
use crate::value::wording::{preview, previews_from_difference, shown};

/// The distance from holding of a failed check with no hint. Every other failure is nearer.
pub(super) const UNRELATED: usize = 8;

/// The field of the case that a check comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum CheckKind {
    When,
    Raw,
    WhenState,
    Times,
    Where,
    Records,
}

/// One thing that a case needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Check {
    /// The field of the case that it comes from.
    pub kind: CheckKind,
    /// The name of the comparison or group; for `raw`, "subset", "equals" or "matches".
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    #[serde(serialize_with = "as_known_name")]
    pub op: &'static str,
    /// The argument, the state value's name, or the place where a raw match differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arg: Option<String>,
    /// For `when` and `where`: the JSON Pointer to the condition or group, from its own group's pointer, or else from the `when` or `where`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
    /// Whether it holds.
    pub holds: bool,
    /// The case's value as JSON text, shortened when long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// The call's value as JSON text, shortened when long. Absent when there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// Why it holds or not.
    pub reason: String,
    /// The likely slip, when one was recognised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// For `some` and `every`, the item that `parts` are about: the one that decided, or came nearest. From 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<usize>,
    /// For a group, the checks of its parts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Check>>"))]
    pub parts: Vec<Check>,
    /// How far it is from holding.
    #[serde(skip)]
    pub(super) distance: usize,
}

/// Serialises as a string. serde-wasm-bindgen caches the names of variants, so each name is decoded only the first
/// time that it crosses to JavaScript.
fn as_known_name<S: Serializer>(name: &&'static str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_unit_variant("Op", 0, name)
}

impl Check {
    pub(super) fn new(kind: CheckKind, op: &'static str, holds: bool, reason: &str) -> Self {
        let distance = if holds { 0 } else { UNRELATED };
        Self {
            kind,
            op,
            arg: None,
            pointer: None,
            holds,
            expected: None,
            actual: None,
            reason: reason.to_owned(),
            hint: None,
            item: None,
            parts: Vec::new(),
            distance,
        }
    }

    pub(super) fn on(
        self,
        arg: &str,
        expected: Option<Value<'_>>,
        actual: Option<Value<'_>>,
        mask: Mask<'_>,
    ) -> Self {
        let masked = [expected, actual].map(|value| value.map(|value| mask.value(arg, value)));
        let [expected, actual] = masked.each_ref().map(|value| value.as_ref().map(Masked::value));
        let (expected, actual) =
            match expected.zip(actual).and_then(|both| previews_from_difference(both.0, both.1)) {
                Some((expected, actual)) => (Some(expected), Some(actual)),
                None => (expected.map(preview), actual.map(preview)),
            };
        Self { arg: Some(arg.to_owned()), expected, actual, ..self }
    }

    /// Visits this check and all those inside it.
    pub(super) fn each_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.parts.iter_mut().for_each(|part| part.each_mut(visit));
    }

    /// About how much memory it takes, with its parts.
    pub(super) fn bytes(&self) -> usize {
        200 + self.actual.as_ref().map_or(0, String::len) + self.parts.iter().map(Self::bytes).sum::<usize>()
    }

    pub(super) fn near(self, distance: usize) -> Self {
        Self { distance: self.distance.min(distance), ..self }
    }

    pub(super) fn with_hint(self, hint: Option<Hint>) -> Self {
        match hint {
            Some(hint) => Self { hint: Some(hint.text), ..self }.near(hint.distance),
            None => self,
        }
    }
}

/// A check as a person reads it, with a group's parts indented below it.
pub fn describe(check: &Check) -> String {
    let arg = shown(check.arg.as_deref().unwrap_or_default());
    let expected = check.expected.as_deref().unwrap_or_default();
    let subject = match check.kind {
        CheckKind::When => format!("{arg} {} {expected}", check.op),
        CheckKind::Where if arg.is_empty() => format!("where {}", check.op),
        CheckKind::Where => format!("where {arg} {} {expected}", check.op),
        CheckKind::Raw if arg.is_empty() => format!("raw.{} {expected}", check.op),
        CheckKind::Raw => format!("raw.{} at {arg}", check.op),
        CheckKind::WhenState => format!("whenState {arg} is {expected}"),
        CheckKind::Times => format!("times {expected}"),
        CheckKind::Records => format!("{} {arg}", check.op),
    };
    let mut text = format!("  {} {}", if check.holds { '✓' } else { '✗' }, subject.trim());
    if !check.holds || !check.parts.is_empty() {
        text.extend([": ", &check.reason]);
    }
    let expected = match check.kind {
        _ if check.holds || !check.parts.is_empty() => None,
        CheckKind::Times => None,
        CheckKind::Records => check.expected.clone(),
        CheckKind::When | CheckKind::Where => Some(match check.op {
            "is" => expected.to_owned(),
            "some" | "every" => "a list with items".to_owned(),
            op => format!("{op} {expected}"),
        }),
        _ => Some(check.expected.clone().unwrap_or_else(|| "(no such key)".to_owned())),
    };
    if let Some(expected) = expected {
        let actual = check.actual.as_deref().unwrap_or("(missing)");
        text.extend(["\n      expected: ", expected.trim_end(), "\n      actual:   ", actual]);
    }
    text.extend(check.hint.iter().flat_map(|hint| ["\n      ", hint]));
    for part in &check.parts {
        describe(part).lines().for_each(|line| text.extend(["\n    ", line]));
    }
    text
}
