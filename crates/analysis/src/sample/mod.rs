//! A value that fits a schema. The same schema always gives the same one.

mod luck;
mod number;
mod pattern;
mod text;

use std::collections::HashSet;

use serde::Serialize;
use toolmock::json_schema::{Form, Schema, Shape, Types};
use toolmock::value::json::{Kind, Tree, Value};

use luck::Luck;

/// Past either of these, only what is required is added.
const ROOMY_VALUES: usize = 300;
const ROOMY_DEPTH: usize = 6;
/// Past either of these, there is no sample.
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: usize = 48;
/// Long text counts as many values.
const BYTES_PER_VALUE: usize = 64;
const MAX_CONDITIONED_PARTS: usize = 256;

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

/// The first attempt takes the schema's examples on trust, and the rest only those that can be checked here. The odd
/// ones leave out what is optional, and later ones start at other branches. `not`, `if` and overlapping `oneOf`
/// branches are not reasoned about. For those, attempts from the tenth on vary by chance, and the caller tests them.
pub fn sample(schema: &Schema, attempt: usize) -> SampleAttempt {
    let luck = Luck::of(attempt);
    let mut sampler = Sampler {
        trusts_examples: attempt == 0,
        is_lean: attempt % 2 == 1 && !luck.is_on(),
        first_form: if luck.is_on() { 0 } else { attempt.saturating_sub(2) / 2 },
        luck,
        made: 0,
        above: Vec::new(),
    };
    let value = sampler.value(&schema.shape(), "", 0).unwrap_or_else(|| Value::NULL.into());
    SampleAttempt { json: value.compact(), effort: sampler.made + schema.own.text().len() / BYTES_PER_VALUE }
}

/// One try at a value that fits a schema.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SampleAttempt {
    pub json: String,
    /// About how many values it took, those given up included. It lets the caller bound a search.
    effort: usize,
}

struct Sampler {
    trusts_examples: bool,
    is_lean: bool,
    first_form: usize,
    luck: Luck,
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
        let first = self.first_form + self.luck.pick(count);
        let value = (0..count).find_map(|turn| {
            let form = shape.forms.get((first + turn) % count)?;
            let conditioned = if self.luck.is_on() { self.with_conditions(shape, form) } else { None };
            self.of_form(shape, conditioned.as_ref().unwrap_or(form), name, nth)
        });
        if let Some(Tree::Verbatim(json)) = &value {
            self.made += json.len() / BYTES_PER_VALUE;
        }
        let types = shape.types();
        value.or_else(|| (types != Types::ANY && types.meets(Types::NULL)).then(|| Value::NULL.into()))
    }

    /// `form` with one side of each `if`, and some of the schemas that depend on a member.
    fn with_conditions<'a>(&mut self, shape: &Shape<'a>, form: &Form<'a>) -> Option<Form<'a>> {
        let (mut form, tests) = (form.clone(), form.all("if").len());
        for next in 0..MAX_CONDITIONED_PARTS {
            let Some(&part) = form.parts().get(next) else { break };
            // Where each `if` is for another value of a tag, only one can hold.
            let sides: &[&str] = if self.luck.strikes(tests.max(2)) { &["if", "then"] } else { &["else"] };
            let mut more: Vec<_> =
                sides.iter().filter_map(|side| part.get(side)).filter(|_| part.has("if")).collect();
            more.extend(part.member("not").get("not"));
            for (_, dependent) in
                part.first_of(&["dependentSchemas", "dependencies"]).unwrap_or(Value::NULL).entries()
            {
                more.extend(self.luck.strikes(2).then_some(dependent));
            }
            if !more.is_empty() {
                let forms = shape.only(&form).and(&more).forms;
                form = forms.get(self.luck.pick(forms.len()))?.clone();
            }
        }
        Some(form)
    }

    /// Null, which shows nothing, comes only by chance.
    fn of_form<'a>(&mut self, shape: &Shape<'a>, form: &Form<'a>, name: &str, nth: usize) -> Option<Tree> {
        let types = form.types();
        if types.meets(Types::NULL) && self.luck.strikes(12) {
            return Some(Value::NULL.into());
        }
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
                .get((nth + self.first_form + self.luck.pick(choices.len())).checked_rem(choices.len())?)
                .map(|&choice| choice.into());
        }
        let skipped = if self.luck.strikes(3) { self.luck.pick(MEANT.len()) } else { 0 };
        let mut meanings = MEANT.iter().cycle().skip(skipped).take(MEANT.len());
        let meant = meanings
            .find(|(kind, keywords)| types.meets(*kind) && (keywords.is_empty() || form.has_any(keywords)));
        let nth = nth + self.luck.amount(3);
        match meant?.0 {
            Types::TEXT => Some(Tree::string(&text::sample(form, name, nth, &mut self.luck))),
            Types::NUMBER => number::sample(form, nth, &mut self.luck),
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
        let contained = if form.has_any(&["minContains"]) { count(form, "minContains") } else { 1 };
        let contains = form.all("contains");
        let contained = contained.saturating_mul(contains.len());
        let usual = form.tuple_length().max(usize::from(self.has_room())).max(contained);
        let wanted = if self.luck.strikes(3) { self.luck.amount(4) } else { usual };
        // Items that have a place of their own may not be the ones to be contained.
        let first = if self.luck.strikes(2) { form.tuple_length() } else { 0 };
        let mut items = Vec::new();
        for index in 0..wanted.saturating_add(first.min(contained)).min(count(form, "maxItems")).max(least) {
            let mut item = shape.item(Some(index));
            if let Some(turn) = index.checked_sub(first).filter(|&turn| turn < contained) {
                item = item.and(contains.get(turn % contains.len()).map(std::slice::from_ref)?);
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
        for index in 0..unnamed + self.luck.amount(2) {
            keys.push(self.new_key(shape, form, index));
        }
        let mut needed = HashSet::new();
        if self.luck.is_on() {
            add_entangled_keys(shape, form, &mut keys, &mut needed);
        }
        let requires = |key: &str| form.requires(key) || needed.contains(key);
        let mut required_left = keys.iter().filter(|key| requires(key)).count();
        // By chance it keeps all that is optional, half of it, a little or none.
        let kept_one_in = [1, 2, keys.len(), 1 << 20].get(self.luck.pick(4)).map_or(1, |&count| count);
        let by_pattern = form.all("patternProperties");
        let mut members = Vec::new();
        for key in &keys {
            let is_required = requires(key);
            required_left -= usize::from(is_required);
            let size = members.len() + required_left;
            let is_wanted =
                size < least || (self.has_room() && size < most && self.luck.pick(kept_one_in) == 0);
            if !is_required && !is_wanted {
                continue;
            }
            let mut member = shape.member(key);
            // A shape has no place for a key that only a condition names.
            if member.forms.is_empty() && self.luck.is_on() {
                member = shape.beside(Value::EMPTY_OBJECT);
            }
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

    /// A name for a member that the schema does not list.
    fn new_key(&mut self, shape: &Shape<'_>, form: &Form<'_>, index: usize) -> String {
        let plain = format!("key{}", index + 1);
        let sources = form.get("patternProperties").unwrap_or(Value::NULL).sorted_members();
        let named = form.get("propertyNames").map(|names| shape.beside(names).forms).unwrap_or_default();
        match (sources.get(self.luck.pick(sources.len() + 1)), named.get(self.luck.pick(named.len()))) {
            (Some((source, _)), _) if self.luck.is_on() => {
                pattern::sample(source, index, 1, &mut self.luck).unwrap_or(plain)
            }
            (_, Some(names)) if self.luck.is_on() => text::sample(names, "key", index, &mut self.luck),
            _ => plain,
        }
    }
}

/// Adds the keys that `not` and `if` speak of, and those that another key brings with it. The latter are `needed`
/// where that key is.
fn add_entangled_keys(
    shape: &Shape<'_>,
    form: &Form<'_>,
    keys: &mut Vec<String>,
    needed: &mut HashSet<String>,
) {
    for &test in form.all("not").iter().chain(&form.all("if")) {
        keys.append(&mut shape.beside(test).keys());
    }
    for lists in form.all("dependentRequired").iter().chain(&form.all("dependencies")) {
        for (key, brought) in lists.members() {
            let is_needed = form.requires(&key) || needed.contains(&*key);
            for name in brought.to_list().iter().filter_map(|name| name.as_str()) {
                _ = is_needed && needed.insert(name.to_string());
                keys.push(name.into());
            }
        }
    }
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(key.clone()));
}
