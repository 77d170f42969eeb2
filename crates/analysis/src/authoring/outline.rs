//! JSON text as a tree that keeps key order and number spellings, which `JSON.parse` does not.

use toolmock::error::Error;
use toolmock::value::json::{Kind, Value, quote_into};

use super::{child, parse, segments};

/// The value at `pointer` as JSON `{ kind, key?, source?, children? }`, or `null` if there is none.
/// Scalars, and lists and objects `depth` levels down, have their source in place of children.
/// It is text because the editor asks for a whole set at each keystroke, and `JSON.parse` builds that quickest.
pub fn outline(text: &str, pointer: &str, depth: usize) -> Result<String, Error> {
    let (_, document) = parse(text)?;
    let mut out = String::new();
    match segments(pointer)?.iter().try_fold(document.root(), |parent, segment| child(parent, segment)) {
        Some(value) => write(&mut out, None, value, depth),
        None => out.push_str("null"),
    }
    Ok(out)
}

fn write(out: &mut String, key: Option<Value<'_>>, value: Value<'_>, depth: usize) {
    let kind = match value.kind() {
        Kind::Null => "null",
        Kind::True | Kind::False => "boolean",
        Kind::Number => "number",
        Kind::String => "string",
        Kind::List => "array",
        Kind::Object => "object",
    };
    out.extend(["{\"kind\":\"", kind, "\""]);
    out.extend(key.iter().flat_map(|key| [",\"key\":", key.source()]));
    if depth == 0 || !value.is_container() {
        out.push_str(",\"source\":");
        quote_into(out, value.source());
    } else {
        out.push_str(",\"children\":[");
        let members = value.entries().map(|(key, member)| (Some(key), member));
        for (index, (key, member)) in value.items().map(|item| (None, item)).chain(members).enumerate() {
            out.extend((index > 0).then_some(','));
            write(out, key, member, depth - 1);
        }
        out.push(']');
    }
    out.push('}');
}
