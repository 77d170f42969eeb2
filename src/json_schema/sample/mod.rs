//! A value that fits a schema. The same schema always gives the same one.

mod number;
mod pattern;
mod text;

use super::{Schema, Shape, Types};
use crate::json_schema::Form;
use crate::value::json::{Kind, Tree, Value};

/// Past either of these, only what is required is added.
const ROOMY_VALUES: usize = 300;
const ROOMY_DEPTH: usize = 6;
/// Past either of these, there is no sample.
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: usize = 48;
/// Long text counts as many values.
const BYTES_PER_VALUE: usize = 64;

/// The first type that is allowed is taken, if the schema has one of the keywords beside it.
const MEANT: [(Types, &[&str]); 8] = [
    (Types::OBJECT, &["properties", "required", "additionalProperties"]),
    (Types::LIST, &["items", "prefixItems"]),
    (Types::NUMBER, number::KEYWORDS),
    (Types::TEXT, &[]),
    (Types::NUMBER, &[]),
    (Types::BOOLEAN, &[]),
    (Types::OBJECT, &[]),
    (Types::LIST, &[]),
];

/// The first attempt takes the schema's examples on trust, and the rest only those that can be checked here. `not`,
/// `if` and overlapping `oneOf` branches are not reasoned about. For a sample that they rule out, the odd attempts
/// leave out what is optional, and later ones start at other branches and choices.
pub(crate) fn sample(schema: &Schema, attempt: usize) -> Tree {
    let mut sampler = Sampler {
        trusts_examples: attempt == 0,
        is_lean: attempt % 2 == 1,
        first_form: attempt.saturating_sub(2) / 2,
        made: 0,
        above: Vec::new(),
    };
    sampler.value(&schema.shape(), "", 0).unwrap_or_else(|| Value::NULL.into())
}

struct Sampler {
    trusts_examples: bool,
    is_lean: bool,
    first_form: usize,
    made: usize,
    /// What the lists and objects under way are made of. Meeting one again is recursion.
    above: Vec<Vec<usize>>,
}

/// The tightest of the bounds that `keyword` states. With none, it is 0 for a minimum, and `usize::MAX` for a maximum.
fn count(form: &Form<'_>, keyword: &str) -> usize {
    let is_least = keyword.starts_with("min");
    let mut tightest = if is_least { 0 } else { usize::MAX };
    for value in &form.all(keyword) {
        if let Ok(count) = value.canonical().parse() {
            tightest = if is_least { tightest.max(count) } else { tightest.min(count) };
        }
    }
    tightest
}

fn examples<'a>(form: &Form<'a>) -> Vec<Value<'a>> {
    let mut examples = form.get("examples").unwrap_or(Value::NULL).to_list();
    examples.extend(form.get("example"));
    examples
}

/// The schema's own examples and default.
fn offered<'a>(form: &Form<'a>) -> Vec<Value<'a>> {
    let mut offered = examples(form);
    offered.extend(form.get("default"));
    offered
}

impl Sampler {
    /// `name` is that of the member. Values with another `nth` differ where they can, for `uniqueItems`.
    fn value(&mut self, shape: &Shape<'_>, name: &str, nth: usize) -> Option<Tree> {
        self.made += 1;
        (self.made < MAX_VALUES && self.above.len() < MAX_DEPTH).then_some(())?;
        let count = shape.forms.len();
        let value = (0..count).find_map(|turn| {
            self.of_form(shape, shape.forms.get((self.first_form + turn) % count)?, name, nth)
        });
        if let Some(Tree::Verbatim(json)) = &value {
            self.made += json.len() / BYTES_PER_VALUE;
        }
        let types = shape.types();
        value.or_else(|| (types != Types::ANY && types.meets(Types::NULL)).then(|| Value::NULL.into()))
    }

    /// Never null, which shows nothing.
    fn of_form<'a>(&mut self, shape: &Shape<'a>, form: &Form<'a>, name: &str, nth: usize) -> Option<Tree> {
        let types = form.types();
        let suits = |&value: &Value<'_>| match value.as_str() {
            _ if value.kind() == Kind::Null || !types.meets(Types::of(value)) => false,
            Some(text) => text::fits(form, &text),
            None => number::Bounds::of(form).may_allow(value),
        };
        if self.trusts_examples
            && nth == 0
            && let Some(example) = examples(form).iter().find(|example| suits(example) && !example.is_empty())
        {
            return Some(Tree::Verbatim(example.compact()));
        }
        if let Some(mut choices) = form.choices() {
            choices.retain(suits);
            return choices
                .get((nth + self.first_form).checked_rem(choices.len())?)
                .map(|&choice| choice.into());
        }
        let meant = MEANT
            .iter()
            .find(|(kind, keywords)| types.meets(*kind) && (keywords.is_empty() || form.has_any(keywords)));
        match meant?.0 {
            Types::TEXT => Some(Tree::string(&text::sample(form, name, nth))),
            Types::NUMBER => number::sample(form, nth),
            Types::BOOLEAN => {
                Some(Tree::Verbatim(if nth.is_multiple_of(2) { "true" } else { "false" }.to_owned()))
            }
            container => {
                let mut structure = Vec::new();
                form.add_structure(&mut structure);
                (structure.is_empty() || !self.above.contains(&structure)).then_some(())?;
                self.above.push(structure);
                let shape = shape.only(form);
                let value = if container == Types::LIST {
                    self.list(&shape, form, name)
                } else {
                    self.object(&shape, form, nth)
                };
                self.above.pop();
                value
            }
        }
    }

    fn has_room(&self) -> bool {
        let roomy = if self.above.len() == 1 { ROOMY_VALUES * 3 } else { ROOMY_VALUES };
        !self.is_lean && self.made < roomy && self.above.len() <= ROOMY_DEPTH
    }

    fn list(&mut self, shape: &Shape<'_>, form: &Form<'_>, name: &str) -> Option<Tree> {
        let least = count(form, "minItems");
        let wanted = form.tuple_length().max(usize::from(self.has_room() || form.has_any(&["contains"])));
        let mut items = Vec::new();
        for index in 0..wanted.min(count(form, "maxItems")).max(least) {
            let wanted = form.get("contains").filter(|_| index == 0).map(|wanted| shape.beside(wanted));
            match self.value(&wanted.unwrap_or_else(|| shape.item(Some(index))), name, index) {
                Some(item) => items.push(item),
                None if index < least => return None,
                None => break,
            }
        }
        Some(Tree::List(items))
    }

    fn object(&mut self, shape: &Shape<'_>, form: &Form<'_>, nth: usize) -> Option<Tree> {
        let (least, most) = (count(form, "minProperties"), count(form, "maxProperties"));
        let mut keys = shape.keys();
        let is_map = keys.is_empty() && form.get("additionalProperties").is_some_and(Value::is_container);
        let unnamed = least.saturating_sub(keys.len()).max(usize::from(is_map)).min(MAX_VALUES);
        for index in 0..unnamed {
            keys.push(format!("key{}", index + 1));
        }
        let mut required_left = keys.iter().filter(|key| form.requires(key)).count();
        let mut members = Vec::new();
        for key in &keys {
            let is_required = form.requires(key);
            required_left -= usize::from(is_required);
            let size = members.len() + required_left;
            let is_wanted = size < least || (self.has_room() && size < most);
            if !is_required && !is_wanted {
                continue;
            }
            let member = shape.member(key);
            let is_secret = member.get("writeOnly").is_some_and(|flag| flag.kind() == Kind::True);
            match self.value(&member, key, nth) {
                Some(value) if is_required || !is_secret => members.push((key.clone(), value)),
                None if is_required => return None,
                _ => {}
            }
        }
        Some(Tree::Object(members))
    }
}
