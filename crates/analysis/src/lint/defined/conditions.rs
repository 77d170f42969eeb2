//! The lints `type-mismatch` and `not-in-enum`. They find conditions that no valid argument can meet, even though
//! matching converts between text, numbers and booleans.

use toolmock::error::{Diagnostic, Severity};
use toolmock::format::{Condition, Op, Operand, Test};
use toolmock::json_schema::{Form, Types};
use toolmock::matching::{Arguments, reads_as_number, same, test_holds, text_of};
use toolmock::value::json::{Json, Value};
use toolmock::value::wording::{closest, preview, quoted};

use super::places::Place;
use crate::lint::finding::{first_few, warning};

const MOST_NAMED: usize = 12;
/// Text in these formats never reads as a number or a boolean.
const WORDY_FORMATS: [&str; 8] = ["date", "date-time", "time", "duration", "email", "uri", "uuid", "ipv4"];

/// The finding's pointer is relative to the condition.
pub(super) fn check(condition: &Condition, place: &Place<'_>) -> Option<Diagnostic> {
    let operands = match &condition.test {
        Test::Present(_) | Test::Empty(_) | Test::Open(_) => return None,
        Test::Dates(_) if !place.types.meets(Types::TEXT) => {
            return Some(never_holds(condition, place, "A date is text."));
        }
        Test::SameItems(_) if !place.types.meets(Types::LIST) => {
            return Some(never_holds(condition, place, "\"sameItems\" needs a list."));
        }
        Test::OneOf(operands) => operands,
        Test::IsNot(operand) => std::slice::from_ref(&**operand),
        _ => return comparison(condition, place),
    };
    operands.iter().enumerate().find_map(|(index, operand)| {
        let value = operand.json.root();
        let is_listed = condition.op == Op::IsOneOf && condition.value.as_ref()?.root().is_container();
        let pointer = || if is_listed { format!("/value/{index}") } else { "/value".to_owned() };
        if !can_be_the_same(operand, place.types) {
            let message = format!("{}, so it is never {}", place.type_statement(), preview(value));
            return Some(warning("type-mismatch", &pointer(), message, &remedy(place)));
        }
        let choices = place.choices.as_ref()?;
        let is_choice = choices.iter().any(|choice| choice.source() == value.source())
            || choices.iter().any(|&choice| same(choice, value, condition.case));
        (!is_choice).then(|| not_in_enum(place, value, &pointer()))
    })
}

fn never_holds(condition: &Condition, place: &Place<'_>, why: &str) -> Diagnostic {
    let value = condition.value.as_ref().map(|value| preview(value.root())).unwrap_or_default();
    let message = format!("{}, so \"{}\" {value} never holds", place.type_statement(), condition.op.name());
    warning("type-mismatch", "/op", message, &format!("{why} {}", remedy(place)))
}

fn can_be_the_same(operand: &Operand, types: Types) -> bool {
    let value = operand.json.root();
    if types.meets(Types::TEXT) || types.meets(Types::of(value)) {
        return true;
    }
    let number =
        reads_as_number(value, |number| if number.is_whole() { Types::INTEGER } else { Types::FRACTION });
    let spelled = || Json::parse(&operand.text).ok().map(|json| Types::of(json.root()));
    number.or_else(spelled).is_some_and(|read| read != Types::NULL && types.meets(read))
}

fn comparison(condition: &Condition, place: &Place<'_>) -> Option<Diagnostic> {
    let Place { types, .. } = *place;
    let op = condition.op.name();
    let value = condition.value.as_ref().map(Json::root);
    let stated = || value.map_or(format!("\"{op}\""), |value| format!("\"{op}\" {}", preview(value)));
    let is_text = types.meets(Types::TEXT);
    let is_only_boolean = types.only_name() == Some("boolean");
    let (fits_type, reading) = match &condition.test {
        Test::Order { against, .. } if condition.op == Op::Eq && !against.decimal().is_whole() => {
            (types.meets(Types::FRACTION), "a number")
        }
        Test::Order { .. } | Test::Between(_) => (types.meets(Types::NUMBER), "a number"),
        Test::Flag(_) => (types.meets(Types::BOOLEAN), "true or false"),
        _ if is_only_boolean => (["true", "false"].iter().any(|flag| holds_for(condition, flag)), ""),
        Test::Has(_, part) if matches!(types.only_name(), Some("number" | "integer")) => {
            (part.bytes().all(|byte| b"0123456789.-e".contains(&byte)), "")
        }
        _ => (true, ""),
    };
    let is_wordy = |form: &Form<'_>| {
        !form.types().meets(Types::TEXT) || WORDY_FORMATS.iter().any(|name| form.says("format", name))
    };
    if !fits_type && place.shape.forms.iter().all(is_wordy) {
        let format = place
            .shape
            .get("format")
            .filter(|_| is_text)
            .map(|format| format!(" in the format {}", preview(format)));
        let message =
            format!("{}{}, so {} never holds", place.type_statement(), format.unwrap_or_default(), stated());
        return Some(warning("type-mismatch", "/op", message, &remedy(place)));
    }
    if let Some(choices) = &place.choices {
        let message =
            || format!("{} holds for none of the values that {} can have", stated(), quoted(&place.path));
        let pointer = if value.is_some() { "/value" } else { "/op" };
        let holds = choices.iter().any(|choice| holds_for(condition, choice.source()));
        return (!holds).then(|| warning("not-in-enum", pointer, message(), &allowed(choices)));
    }
    (!fits_type).then(|| {
        let message = format!(
            "{}, so {} holds only for text that reads as {reading}",
            place.type_statement(),
            stated()
        );
        let help = "If it is never such text, compare it as text, with \"is\" or \"matches\".";
        Diagnostic::new(Severity::Info, "type-mismatch", "/op", message, help)
    })
}

/// Whether the condition holds for the value `json`, by the real matching rules. A pattern that is too costly to run
/// is taken to hold.
fn holds_for(condition: &Condition, json: &str) -> bool {
    let (text, mut nodes) = (format!("{{\"v\":{json}}}"), Vec::new());
    let Ok(arguments) = Arguments::read(&text, &mut nodes) else { return true };
    let found = arguments.object().and_then(|object| object.get("v"));
    test_holds(&condition.test, condition.case, found, &arguments) || arguments.pattern_work.ran_out()
}

fn remedy(place: &Place<'_>) -> String {
    match place.types.only_name() {
        Some("array") => format!("To look at its items, write {}.", quoted(&format!("{}[*]", place.path))),
        Some("object") => "Name one of its members, after a dot.".to_owned(),
        Some("boolean") => "Use \"isTrue\" or \"isFalse\".".to_owned(),
        Some("integer") => "Compare it with a whole number.".to_owned(),
        Some("number") => "Compare it with a number.".to_owned(),
        Some("string")
            if place.shape.get("format").is_some_and(|format| format.source().starts_with("\"date")) =>
        {
            "Compare it with a date, such as \"2027-01-31\", or as text.".to_owned()
        }
        Some("string") => "Compare it as text, with \"is\", \"startsWith\" or \"matches\".".to_owned(),
        _ => "Use a comparison and a value of that type.".to_owned(),
    }
}

pub(super) fn not_in_enum(place: &Place<'_>, value: Value<'_>, pointer: &str) -> Diagnostic {
    let choices = place.choices.as_deref().unwrap_or_default();
    let texts: Vec<_> = choices.iter().filter_map(|choice| choice.as_str()).collect();
    let help = match closest(&text_of(value), texts.iter().map(|text| &**text)) {
        Some(meant) => format!("Did you mean {}?", quoted(meant)),
        None => allowed(choices),
    };
    let message = format!("{} is not among the values that {} can have", preview(value), quoted(&place.path));
    warning("not-in-enum", pointer, message, &help)
}

fn allowed(choices: &[Value<'_>]) -> String {
    format!("It can be {}.", first_few(choices.iter().map(|&choice| preview(choice)), MOST_NAMED))
}
