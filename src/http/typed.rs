//! Gives the text of a query, path or form the types that the tool's input schema names.

use crate::json_schema::{SEPARATOR, Shape, Types};
use crate::value::json::{Json, Tree};

/// The value of the field `name`, which was sent once for each of `texts`.
pub(super) fn field(name: &str, texts: &[&str], input: Option<&Shape<'_>>) -> Tree {
    let shape = input.map(|input| input.member(name));
    let types = shape.as_ref().map_or(Types::ANY, Shape::types);
    let separator =
        shape.as_ref().and_then(|shape| shape.get(SEPARATOR)?.as_str()).filter(|text| !text.is_empty());
    if let [only] = texts {
        let whole = read_as(only, types).filter(|_| separator.is_none());
        if whole.is_some() || !types.meets(Types::LIST) {
            return whole.unwrap_or_else(|| Tree::string(only));
        }
    }
    let item_types = shape.filter(|_| types.meets(Types::LIST)).map_or(types, |list| list.item(None).types());
    let mut items = Vec::new();
    for &text in texts {
        match &separator {
            Some(separator) => items.extend(text.split(&**separator).filter(|_| !text.is_empty())),
            None => items.push(text),
        }
    }
    Tree::List(
        items
            .into_iter()
            .map(|text| read_as(text, item_types).unwrap_or_else(|| Tree::string(text)))
            .collect(),
    )
}

/// Text stays text wherever that is allowed.
fn read_as(text: &str, types: Types) -> Option<Tree> {
    if types.meets(Types::TEXT) {
        return Some(Tree::string(text));
    }
    // Python's clients send True and False.
    let flag = ["true", "false"].into_iter().find(|name| text.eq_ignore_ascii_case(name));
    let spelled = Tree::number(text).map(|number| number.compact());
    let json = Json::parse(flag.or(spelled.as_deref()).unwrap_or(text)).ok()?;
    let found = Types::of(json.root());
    // A fraction for an integer is still a number, so that the schema's complaint is the right one.
    types.meets(if found == Types::FRACTION { Types::NUMBER } else { found }).then(|| json.root().into())
}
