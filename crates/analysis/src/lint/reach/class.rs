//! A class is a group of values that one condition cannot tell apart, such as all the spellings of "oslo" in any
//! letter case. This file asks whether another condition holds for a whole class.

use std::cell::Cell;

use toolmock::format::{Condition, Operand, Test};
use toolmock::matching::{Arguments, reads_as_number, same, test_holds};
use toolmock::value::json::{Json, Kind, Node, Value, is_space};
use toolmock::value::number::Number;
use toolmock::value::text::LetterCase;

use super::range::Range;

/// The budget of comparisons for one tool. When it is spent, lint proves nothing more about that tool.
const MOST_EFFORT: usize = 20_000_000;
const BYTES_PER_EFFORT: usize = 16;

#[derive(Clone)]
pub(super) enum Class<'a> {
    /// Only this value. `None` stands for a missing argument.
    Exactly(Option<Value<'a>>),
    /// Every value that has the same text as this one. That text does not read as a number, a list or an object.
    Text(Value<'a>, LetterCase),
    /// This JSON number, and text that reads as it. With an operand, the only such text is the operand's own
    /// spelling.
    Number(Number, Option<(&'a Operand, LetterCase)>),
    /// Every value that is the same as this list or object, or as this text that looks like one.
    Structure(&'a Operand, LetterCase),
}

/// Asks the matching rules about values, at a bounded cost.
pub(super) struct Evaluator<'a> {
    no_arguments: Arguments<'a>,
    empty_values: Json,
    flags: Json,
    effort: Cell<usize>,
}

/// Whether texts that are equal under `known` are always equal under `asked` too.
pub(super) fn settles(known: LetterCase, asked: LetterCase) -> bool {
    known == LetterCase::Counts || asked == LetterCase::Ignored
}

pub(super) fn has_no_letters(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic())
}

/// What it costs to read through a condition's value.
pub(super) fn effort_of(condition: &Condition) -> usize {
    1 + condition.value.as_ref().map_or(0, |value| value.text().len()) / BYTES_PER_EFFORT
}

impl<'a> Class<'a> {
    fn effort(&self) -> usize {
        let bytes = match self {
            Self::Exactly(Some(value)) | Self::Text(value, _) => value.source().len(),
            Self::Structure(operand, _) => operand.text.len(),
            _ => 0,
        };
        1 + bytes / BYTES_PER_EFFORT
    }

    pub fn like(operand: &'a Operand, case: LetterCase) -> Self {
        let value = operand.json.root();
        let case = if has_no_letters(&operand.text) { LetterCase::Counts } else { case };
        if let Some(number) = reads_as_number(value, |number| Number::from(number)) {
            Self::Number(number, (value.kind() == Kind::String).then_some((operand, case)))
        } else if matches!(operand.text.bytes().find(|&byte| !is_space(byte)), Some(b'[' | b'{')) {
            Self::Structure(operand, case)
        } else {
            Self::Text(value, case)
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(nodes: &'a mut Vec<Node>) -> Option<Self> {
        Some(Self {
            no_arguments: Arguments::read("", nodes).ok()?,
            empty_values: Json::parse(r#"["", [], {}]"#).ok()?,
            flags: Json::parse("[false, true]").ok()?,
            effort: Cell::new(0),
        })
    }

    /// Spends `effort`, and says whether any of the budget is left.
    pub fn can_afford(&self, effort: usize) -> bool {
        self.effort.set(self.effort.get().saturating_add(effort));
        self.effort.get() < MOST_EFFORT
    }

    /// Every value that is missing or empty.
    pub fn empty_classes(&self) -> Vec<Class<'_>> {
        self.empty_values.root().items().map(Some).chain([None]).map(Class::Exactly).collect()
    }

    /// All the values that the condition holds for, when those are a few classes.
    pub fn classes<'s>(&'s self, condition: &'s Condition) -> Option<Vec<Class<'s>>> {
        match &condition.test {
            Test::OneOf(operands) => {
                Some(operands.iter().map(|operand| Class::like(operand, condition.case)).collect())
            }
            Test::Flag(flag) => Some(vec![Class::Text(self.flag(*flag)?, LetterCase::Ignored)]),
            Test::Present(false) => Some(vec![Class::Exactly(None)]),
            Test::Empty(true) => Some(self.empty_classes()),
            _ => None,
        }
    }

    fn flag(&self, flag: bool) -> Option<Value<'_>> {
        self.flags.root().items().nth(usize::from(flag))
    }

    /// `Some(true)` if the condition holds for every value of the class, and `Some(false)` if it holds for none.
    /// `None` means that it varies within the class, or that the budget is spent.
    pub fn verdict(&self, class: &Class<'_>, condition: &Condition) -> Option<bool> {
        let count = if let Test::OneOf(operands) = &condition.test { operands.len() } else { 1 };
        // `sameItems` may compare each item with every other.
        let count =
            if let Test::SameItems(items) = &condition.test { items.root().items().count() } else { count };
        if !self.can_afford(count.saturating_mul(class.effort()).saturating_add(effort_of(condition))) {
            return None;
        }
        let any_of = |operands: &[Operand]| {
            let mut verdict = Some(false);
            for operand in operands {
                match is_same(class, operand, condition.case) {
                    Some(true) => return Some(true),
                    Some(false) => {}
                    None => verdict = None,
                }
            }
            verdict
        };
        match (class, &condition.test) {
            (Class::Exactly(value), _) => self.evaluate(*value, condition),
            (_, Test::OneOf(operands)) => any_of(operands),
            (_, Test::IsNot(operand)) => is_same(class, operand, condition.case).map(|is| !is),
            (_, Test::Present(wanted)) => Some(*wanted),
            (Class::Text(value, case), _) => self.by_text(*value, *case, condition),
            (Class::Number(number, _), Test::Order { .. } | Test::Between(_)) => {
                Some(Range::of(&condition.test)?.contains(number.decimal()))
            }
            (Class::Number(..), Test::Empty(wanted)) => Some(!wanted),
            (_, Test::Flag(_) | Test::Order { .. } | Test::Between(_) | Test::Dates(_)) => Some(false),
            // The operand "5" matches the text "5" and the number 5, which have the same text. The operand "5.0"
            // matches values with two different texts, so one of them cannot speak for the class.
            (Class::Number(number, Some((operand, LetterCase::Counts))), _) => {
                let mut text = String::new();
                number.decimal().write(&mut text);
                (*operand.text == text).then(|| self.evaluate(Some(operand.json.root()), condition))?
            }
            _ => None,
        }
    }

    fn by_text(&self, value: Value<'_>, case: LetterCase, condition: &Condition) -> Option<bool> {
        let whole_class_agrees = match &condition.test {
            Test::Has(_, part) => settles(case, condition.case) || has_no_letters(part),
            Test::Matches(_) => case == LetterCase::Counts || folds_throughout(condition),
            _ => true,
        };
        whole_class_agrees.then(|| self.evaluate(Some(value), condition))?
    }

    fn evaluate(&self, value: Option<Value<'_>>, condition: &Condition) -> Option<bool> {
        let holds = test_holds(&condition.test, condition.case, value, &self.no_arguments);
        (holds || !self.no_arguments.pattern_work.ran_out()).then_some(holds)
    }
}

/// Whether all of a pattern ignores letter case. An inline flag can switch that off, and `\w`, `\b` and named classes
/// know only ASCII letters.
fn folds_throughout(pattern: &Condition) -> bool {
    let source = pattern
        .value
        .as_ref()
        .and_then(|value| value.root().as_str())
        .unwrap_or_default()
        .replace("(?:", "(");
    pattern.case == LetterCase::Ignored
        && !["(?", "[:", "\\w", "\\W", "\\b", "\\B"].iter().any(|part| source.contains(part))
}

/// Whether every value of the class is the same as the operand, or none is.
fn is_same(class: &Class<'_>, operand: &Operand, case: LetterCase) -> Option<bool> {
    let other = operand.json.root();
    let written_alike =
        |own: &Operand, known| settles(known, case) && own.json.root().canonical() == other.canonical();
    match (class, Class::like(operand, case)) {
        (Class::Text(value, known), Class::Text(..)) if settles(*known, case) => {
            Some(same(*value, other, case))
        }
        (Class::Text(value, _), Class::Text(..)) => {
            (!same(*value, other, LetterCase::Ignored)).then_some(false)
        }
        (Class::Number(number, spelling), Class::Number(other_number, other_spelling)) => {
            if number.decimal() != other_number.decimal() {
                return Some(false);
            }
            (other_spelling.is_none() || spelling.is_some_and(|(own, known)| written_alike(own, known)))
                .then_some(true)
        }
        (Class::Structure(own, known), Class::Structure(..)) => written_alike(own, *known).then_some(true),
        (Class::Exactly(_), _) => None,
        _ => Some(false),
    }
}
