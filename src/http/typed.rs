//! Gives the text of a query, path or form the type that the tool's input schema names.

use crate::json_schema::{Shape, Types};
use crate::value::json::{Json, Tree};

/// The text becomes a string if the schema allows that, or if it reads as no other type that the schema allows.
pub(super) fn value(text: &str, shape: &Shape<'_>) -> Tree {
    read_as(text, shape).unwrap_or_else(|| Tree::string(text))
}

pub(super) fn read_as(text: &str, shape: &Shape<'_>) -> Option<Tree> {
    if shape.allows_text(text) {
        return Some(Tree::string(text));
    }
    // Python's clients send True and False.
    let flag = ["true", "false"].into_iter().find(|name| text.eq_ignore_ascii_case(name));
    let spelled = Tree::number(text).map(|number| number.compact());
    let json = Json::parse(flag.or(spelled.as_deref()).unwrap_or(text)).ok()?;
    // A fraction for an integer is still a number, so that the schema's complaint is the right one.
    let found = match Types::of(json.root()) {
        Types::TEXT => return None,
        Types::FRACTION => Types::NUMBER,
        found => found,
    };
    shape.types().meets(found).then(|| json.root().into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json_schema::Schema;
    use crate::testing::json;

    #[test]
    fn text_is_converted_only_where_the_schema_allows_no_such_text() {
        for (schema, text, expected) in [
            (r#"{"type":["string","integer"]}"#, "7", r#""7""#),
            (r#"{"anyOf":[{"enum":[""]},{"type":"integer"}]}"#, "007", "7"),
            (r#"{"type":"integer"}"#, "1.5", "1.5"),
            (r#"{"type":"integer"}"#, "true", r#""true""#),
            (r#"{"type":"boolean"}"#, "True", "true"),
        ] {
            assert_eq!(
                value(text, &Schema::plain(json(schema), None).shape()).compact(),
                expected,
                "{schema}"
            );
        }
    }
}
