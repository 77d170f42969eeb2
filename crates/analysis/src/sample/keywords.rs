//! Reads the schema keywords that samples of several types need.

use toolmock::json_schema::Form;
use toolmock::value::json::Value;

/// The tightest of the bounds that `keyword` states. With none, it is 0 for a minimum, and `usize::MAX` for a maximum.
pub(super) fn count(form: &Form<'_>, keyword: &str) -> usize {
    let is_least = keyword.starts_with("min");
    let mut tightest = if is_least { 0 } else { usize::MAX };
    for value in &form.all(keyword) {
        if let Ok(count) = value.canonical().parse() {
            tightest = if is_least { tightest.max(count) } else { tightest.min(count) };
        }
    }
    tightest
}

pub(super) fn examples<'a>(form: &Form<'a>) -> Vec<Value<'a>> {
    let mut examples = form.get("examples").unwrap_or(Value::NULL).items().collect::<Vec<_>>();
    examples.extend(form.get("example"));
    examples
}

/// The schema's own examples and default.
pub(super) fn offered<'a>(form: &Form<'a>) -> Vec<Value<'a>> {
    let mut offered = examples(form);
    offered.extend(form.get("default"));
    offered
}
