//! Fields that nest with brackets, as Stripe's SDK, Rails and PHP send them: `items[0][price]=5&expand[]=payer`.

use super::arguments::grouped;
use super::style::Style;
use crate::json_schema::{Shape, Types};
use crate::value::json::{Tree, Value};
use crate::value::order::sort_by;
use crate::value::url::Field;

/// A name with more pairs of brackets stays flat.
const MAX_DEPTH: usize = 32;

/// A field, after the brackets of its name that are still to be followed.
pub(super) type Leaf<'f> = (&'f str, &'f Field);

/// The argument that the field `name` is a part of, and the brackets after it. Nothing unless the schema has that
/// object or list, or if it has the whole name.
pub(super) fn split<'n>(name: &'n str, input: &Shape<'_>) -> Option<(&'n str, &'n str)> {
    (name.ends_with(']') && !input.names(name)).then_some(())?;
    let mut start = name;
    for _ in 0..MAX_DEPTH {
        let (before, key) = start.strip_suffix(']')?.rsplit_once('[')?;
        (!key.contains(']')).then_some(())?;
        start = before;
        if input.names(start) {
            let shape = input.member(start);
            let nests = match shape.types() {
                Types::ANY => shape.get("properties").or(shape.get("items")).is_some(),
                types => types.meets(Types::OBJECT) || types.meets(Types::LIST),
            };
            return name.split_at_checked(start.len()).filter(|_| nests);
        }
    }
    None
}

/// The first key, and the leaf below it. A field with no brackets left has the empty key.
fn step<'f>(&(rest, field): &Leaf<'f>) -> (&'f str, Leaf<'f>) {
    let (key, below) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or_default();
    (key, (below, field))
}

/// The value that `leaves` make together.
pub(super) fn read(leaves: &[Leaf<'_>], shape: &Shape<'_>) -> Tree {
    if leaves.iter().all(|(rest, _)| rest.is_empty()) {
        let fields: Vec<&Field> = leaves.iter().map(|leaf| leaf.1).collect();
        return Style::of(shape).read(&fields, shape);
    }
    let steps: Vec<_> = leaves.iter().map(step).collect();
    if shape.types().meets(Types::LIST)
        && steps.iter().all(|(key, _)| key.bytes().all(|byte| byte.is_ascii_digit()))
    {
        let item = shape.item(None);
        return Tree::List(items(steps).iter().map(|leaves| read(leaves, &item)).collect());
    }
    let member = |(key, leaves): (&str, Vec<_>)| (key.to_owned(), read(&leaves, &shape.member(key)));
    Tree::Object(grouped(steps.into_iter()).into_iter().map(member).collect())
}

/// The leaves of each item: those with a number in its order, then those of `[]` as they came.
fn items<'f>(steps: Vec<(&'f str, Leaf<'f>)>) -> Vec<Vec<Leaf<'f>>> {
    let mut groups = grouped(steps.into_iter());
    let mut order: Vec<(usize, usize)> =
        groups.iter().map(|group| group.0.parse().unwrap_or(usize::MAX)).zip(0..).collect();
    sort_by(&mut order, Ord::cmp);
    let mut items = Vec::new();
    for (_, place) in order {
        match groups.get_mut(place) {
            Some(("", leaves)) => appended(leaves, &mut items),
            Some((_, leaves)) => items.push(std::mem::take(leaves)),
            None => {}
        }
    }
    items
}

/// In `legs[][from]=A&legs[][to]=B&legs[][from]=C`, a key that comes again starts the next item.
fn appended<'f>(leaves: &[Leaf<'f>], items: &mut Vec<Vec<Leaf<'f>>>) {
    let mut item_of_key = rustc_hash::FxHashMap::<&str, usize>::default();
    let before = items.len();
    for &leaf in leaves {
        let rest = leaf.0;
        let comes_again = item_of_key.get(rest) == Some(&items.len()) && !rest.ends_with("[]");
        if items.len() == before || rest.is_empty() || comes_again {
            items.push(Vec::new());
        }
        item_of_key.insert(rest, items.len());
        items.last_mut().into_iter().for_each(|item| item.push(leaf));
    }
}

/// Gives `add` each value inside `value` that has no parts, under its name with brackets.
pub(super) fn write(name: &str, value: Value<'_>, add: &mut dyn FnMut(&str, Value<'_>)) {
    if !value.is_container() {
        return add(name, value);
    }
    for (index, item) in value.items().enumerate() {
        write(&format!("{name}[{index}]"), item, add);
    }
    for (key, inner) in value.members() {
        write(&format!("{name}[{key}]"), inner, add);
    }
}
