//! A value that fits a schema. The same schema always gives the same one.

mod keywords;
mod number;
mod pattern;
mod text;

use keywords::{count, examples};
use toolmock::json_schema::{Form, Schema, Shape, Types};
use toolmock::value::json::{Kind, Tree, Value};

/// Once a sample has this many values, or is nested this deep, it gets no more optional members or items.
const ROOMY_VALUES: usize = 300;
const ROOMY_DEPTH: usize = 6;
/// A schema that requires more values or more depth than this gets no sample.
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: usize = 48;
/// Long text counts toward those limits as one value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

/// The order in which types are tried when a schema allows several. A row with keywords applies only to a schema
/// that has one of them: a schema with `properties` and no `type` is meant to be an object.
const PREFERRED_TYPES: [(Types, &[&str]); 8] = [
    (Types::OBJECT, &["properties", "required", "additionalProperties"]),
    (Types::LIST, &["items", "prefixItems"]),
    (Types::NUMBER, number::KEYWORDS),
    (Types::TEXT, &[]),
    (Types::NUMBER, &[]),
    (Types::BOOLEAN, &[]),
    (Types::OBJECT, &[]),
    (Types::LIST, &[]),
];

/// A sample of `schema` as JSON text, or `null` if none can be made.
///
/// The sampler does not reason about `not`, `if` or overlapping `oneOf` branches, so the caller validates the sample
/// and may ask for another `attempt`. Attempt 0 uses the schema's examples unchecked. Odd attempts leave out all that
/// is optional. From attempt 4 on, each pair of attempts starts at the next branch of a choice or value of an `enum`.
pub fn sample(schema: &Schema, attempt: usize) -> String {
    let mut sampler = Sampler {
        is_first_attempt: attempt == 0,
        is_lean: attempt % 2 == 1,
        first_choice: attempt.saturating_sub(2) / 2,
        values_made: 0,
        ancestors: Vec::new(),
    };
    sampler.value(&schema.shape(), "", 0).unwrap_or_else(|| Value::NULL.into()).compact()
}

struct Sampler {
    is_first_attempt: bool,
    /// Whether optional members and items are left out.
    is_lean: bool,
    first_choice: usize,
    values_made: usize,
    /// Identifies the schemas of the lists and objects that are being filled. Meeting one again means recursion.
    ancestors: Vec<Vec<usize>>,
}

impl Sampler {
    /// `name` is the key of the member that will hold the value, and `nth` is its position in a list. Values with
    /// different `nth` differ where the schema lets them, so that a list satisfies `uniqueItems`.
    fn value(&mut self, shape: &Shape<'_>, name: &str, nth: usize) -> Option<Tree> {
        self.values_made += 1;
        if self.values_made >= MAX_VALUES || self.ancestors.len() >= MAX_DEPTH {
            return None;
        }
        let mut forms = shape.forms.iter().cycle().skip(self.first_choice).take(shape.forms.len());
        let value = forms.find_map(|form| self.of_form(shape, form, name, nth));
        if let Some(Tree::Verbatim(json)) = &value {
            self.values_made += json.len() / BYTES_PER_VALUE;
        }
        let types = shape.types();
        value.or_else(|| (types != Types::ANY && types.meets(Types::NULL)).then(|| Value::NULL.into()))
    }

    /// Never makes a null, because a null shows nothing of the data.
    fn of_form<'a>(&mut self, shape: &Shape<'a>, form: &Form<'a>, name: &str, nth: usize) -> Option<Tree> {
        let types = form.types();
        let suits = |&value: &Value<'_>| match value.as_str() {
            _ if value.kind() == Kind::Null || !types.meets(Types::of(value)) => false,
            Some(text) => text::fits(form, &text),
            None => number::Bounds::of(form).may_allow(value),
        };
        if self.is_first_attempt
            && nth == 0
            && let Some(example) = examples(form).iter().find(|example| suits(example) && !example.is_empty())
        {
            return Some(Tree::Verbatim(example.compact()));
        }
        if let Some(mut choices) = form.choices() {
            choices.retain(suits);
            return choices
                .get((nth + self.first_choice).checked_rem(choices.len())?)
                .map(|&choice| choice.into());
        }
        let (preferred, _) = PREFERRED_TYPES
            .iter()
            .find(|(kind, keywords)| types.meets(*kind) && (keywords.is_empty() || form.has_any(keywords)))?;
        match *preferred {
            Types::TEXT => Some(Tree::string(&text::sample(form, name, nth, self.is_first_attempt))),
            Types::NUMBER => number::sample(form, nth),
            Types::BOOLEAN => {
                Some(Tree::Verbatim(if nth.is_multiple_of(2) { "true" } else { "false" }.to_owned()))
            }
            container => {
                let mut structure = Vec::new();
                form.add_structure(&mut structure);
                if !structure.is_empty() && self.ancestors.contains(&structure) {
                    return None;
                }
                self.ancestors.push(structure);
                let shape = shape.only(form);
                let value = if container == Types::LIST {
                    self.list(&shape, form, name)
                } else {
                    self.object(&shape, form, nth)
                };
                self.ancestors.pop();
                value
            }
        }
    }

    /// Whether optional members and items may still be added. Those at the top level get a larger allowance.
    fn has_room(&self) -> bool {
        let roomy = if self.ancestors.len() == 1 { ROOMY_VALUES * 3 } else { ROOMY_VALUES };
        !self.is_lean && self.values_made < roomy && self.ancestors.len() <= ROOMY_DEPTH
    }

    fn list(&mut self, shape: &Shape<'_>, form: &Form<'_>, name: &str) -> Option<Tree> {
        let least = count(form, "minItems");
        let contained = if form.has_any(&["minContains"]) { count(form, "minContains") } else { 1 };
        let contains = form.all("contains");
        let contained = contained.saturating_mul(contains.len());
        let wanted = form.tuple_length().max(usize::from(self.has_room())).max(contained);
        let mut items = Vec::new();
        for index in 0..wanted.min(count(form, "maxItems")).max(least) {
            let mut item = shape.item(Some(index));
            if index < contained {
                item = item.and(&[*contains.get(index % contains.len())?]);
            }
            match self.value(&item, name, index) {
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
        keys.extend((1..=unnamed).map(|number| format!("key{number}")));
        let mut required_left = keys.iter().filter(|key| form.requires(key)).count();
        let by_pattern = form.all("patternProperties");
        let mut members = Vec::new();
        for key in &keys {
            let is_required = form.requires(key);
            required_left -= usize::from(is_required);
            let size = members.len() + required_left;
            let is_wanted = size < least || (self.has_room() && size < most);
            if !is_required && !is_wanted {
                continue;
            }
            let mut member = shape.member(key);
            for patterns in &by_pattern {
                for (_, schema) in patterns.members().filter(|(source, _)| pattern::finds(source, key)) {
                    member = member.and(&[schema]);
                }
            }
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
