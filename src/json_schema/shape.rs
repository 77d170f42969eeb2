//! What a schema allows at one place, seen through `$ref`, `allOf`, `anyOf` and `oneOf`.
//!
//! The view errs on the side of allowing more, so whatever it rules out, the schema rules out too.
//! The one exception is a key that an object does not list: JSON Schema allows it, but no model is told of it.

use rustc_hash::FxHashSet;

use super::{Schema, Types};
use crate::value::json::{Kind, Value};
use crate::value::path::Step;

/// How many schemas are looked at for one place. Past that, anything is allowed there.
const MAX_WORK: usize = 2_000;

/// One way to fit: plain schemas that all hold.
#[derive(Clone, Default)]
pub(crate) struct Form<'a> {
    parts: Vec<Value<'a>>,
    /// Whether there is more to it that could not be read.
    is_partial: bool,
}

/// Every way to fit. With none, nothing can stand at the place.
#[derive(Clone)]
pub(crate) struct Shape<'a> {
    schema: &'a Schema,
    pub forms: Vec<Form<'a>>,
    is_root: bool,
}

impl<'a> Form<'a> {
    /// The keyword's value in each part that has it.
    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = Value<'a>> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    pub fn get(&self, keyword: &'static str) -> Option<Value<'a>> {
        self.all(keyword).next()
    }

    pub fn types(&self) -> Types {
        let stated = self.all("type").fold(Types::ANY.0, |all, keyword| all & Types::stated(keyword).0);
        let listed =
            self.choices().map(|choices| choices.iter().fold(0, |all, &item| all | Types::of(item).0));
        Types(listed.map(|listed| listed & stated).filter(|&both| both != 0).unwrap_or(stated))
    }

    /// The only values allowed, where the form lists them.
    pub fn choices(&self) -> Option<Vec<Value<'a>>> {
        let single = self.all("const").map(|only| vec![only]);
        single.chain(self.all("enum").map(|list| list.items().collect())).reduce(|mut kept, others| {
            let others: FxHashSet<String> = others.into_iter().map(Value::canonical).collect();
            kept.retain(|choice| others.contains(&choice.canonical()));
            kept
        })
    }

    pub fn requires(&self, key: &str) -> bool {
        self.all("required").any(|names| names.items().any(|name| name.is_string(key)))
    }

    /// Tells lists and objects apart by where their members are described. Empty for any other form.
    pub fn structure(&self) -> Vec<usize> {
        let keywords = ["properties", "additionalProperties", "items", "prefixItems"];
        let described = keywords.into_iter().flat_map(|keyword| self.all(keyword));
        described.map(|schema| schema.source().as_ptr().addr()).collect()
    }

    /// The schemas that a member must fit, or nothing when the form has no place for it.
    fn member(&self, key: &str, is_root: bool) -> Option<Vec<Value<'a>>> {
        let named: Vec<_> = self.all("properties").filter_map(|properties| properties.get(key)).collect();
        let may_name_more = ["patternProperties", "if", "dependentSchemas", "dependencies"];
        if !named.is_empty() || self.is_partial || may_name_more.iter().any(|name| self.get(name).is_some()) {
            return Some(named);
        }
        match self.get("additionalProperties").or(self.get("unevaluatedProperties")) {
            Some(others) => Some(vec![others]),
            None => {
                // With no properties, a tool takes no arguments but an inner object takes any.
                let lists_keys = self.all("properties").any(|properties| is_root || !properties.is_empty());
                (!lists_keys || self.requires(key)).then_some(named)
            }
        }
    }

    fn item(&self, index: usize) -> Vec<Value<'a>> {
        let of_part = |part: &Value<'a>| match (part.get("prefixItems"), part.get("items")) {
            (Some(first), rest) => first.items().nth(index).or(rest),
            (_, Some(first)) if first.kind() == Kind::List => {
                first.items().nth(index).or(part.get("additionalItems"))
            }
            (_, every) => every,
        };
        self.parts.iter().filter_map(of_part).collect()
    }

    /// How many items have a schema of their own.
    pub fn tuple_length(&self) -> usize {
        self.all("prefixItems").chain(self.all("items")).map(|first| first.items().count()).max().unwrap_or(0)
    }
}

/// A form in the making.
#[derive(Clone, Default)]
struct Branch<'a> {
    form: Form<'a>,
    pending: Vec<Value<'a>>,
    /// Lists of which one is still to be picked.
    choices: Vec<Value<'a>>,
    /// Where the schemas that `$ref`s have led to are.
    followed: Vec<usize>,
}

impl<'a> Shape<'a> {
    pub(super) fn of(schema: &'a Schema, root: Value<'a>) -> Self {
        Self { is_root: true, ..Self::of_any(schema, vec![vec![root]]) }
    }

    /// What fits all the schemas of any one of `ways`.
    fn of_any(schema: &'a Schema, ways: Vec<Vec<Value<'a>>>) -> Self {
        let unknown = || vec![Form { parts: Vec::new(), is_partial: true }];
        Self { schema, forms: expand(schema, ways).unwrap_or_else(unknown), is_root: false }
    }

    pub fn types(&self) -> Types {
        Types(self.forms.iter().fold(0, |all, form| all | form.types().0))
    }

    pub fn get(&self, keyword: &'static str) -> Option<Value<'a>> {
        self.forms.iter().find_map(|form| form.get(keyword))
    }

    /// Whether `text` may stand here, as far as types and choices tell.
    pub fn allows_text(&self, text: &str) -> bool {
        let is_listed = |choices: Vec<Value<'_>>| choices.iter().any(|choice| choice.is_string(text));
        self.forms_of(Types::TEXT).any(|form| form.choices().is_none_or(is_listed))
    }

    /// Whether the schema has a property of this name.
    pub fn names(&self, key: &str) -> bool {
        self.forms.iter().any(|form| form.all("properties").any(|properties| properties.get(key).is_some()))
    }

    fn forms_of(&self, types: Types) -> impl Iterator<Item = &Form<'a>> {
        self.forms.iter().filter(move |form| form.types().meets(types))
    }

    /// The only values allowed apart from null, if every form lists them.
    pub fn choices(&self) -> Option<Vec<Value<'a>>> {
        let (mut choices, mut seen) = (Vec::new(), FxHashSet::default());
        for form in self.forms.iter().filter(|form| form.types() != Types::NULL) {
            let types = form.types();
            let is_allowed =
                |&choice: &Value<'_>| choice.kind() != Kind::Null && types.meets(Types::of(choice));
            choices.extend(
                form.choices()?
                    .into_iter()
                    .filter(is_allowed)
                    .filter(|choice| seen.insert(choice.source().to_owned())),
            );
        }
        (!choices.is_empty()).then_some(choices)
    }

    /// The members that the schema names, in the schema's order.
    pub fn keys(&self) -> Vec<String> {
        let (mut keys, mut seen) = (Vec::new(), FxHashSet::default());
        let mut add = |name: Value<'_>| {
            if let Some(name) = name.as_str().map(String::from).filter(|name| seen.insert(name.clone())) {
                keys.push(name);
            }
        };
        for form in self.forms_of(Types::OBJECT) {
            for properties in form.all("properties") {
                properties.entries().for_each(|(name, _)| add(name));
            }
            for names in form.all("required") {
                names.items().for_each(&mut add);
            }
            self.only_keys(form).into_iter().flatten().for_each(&mut add);
        }
        keys
    }

    /// The keys of a record, where they are a fixed few.
    fn only_keys(&self, form: &Form<'a>) -> Option<Vec<Value<'a>>> {
        self.beside(form.get("propertyNames")?).choices()
    }

    pub fn only(&self, form: &Form<'a>) -> Self {
        Self { forms: vec![form.clone()], ..*self }
    }

    /// What another part of the same schema allows.
    pub fn beside(&self, part: Value<'a>) -> Self {
        Self::of_any(self.schema, vec![vec![part]])
    }

    pub fn after(&self, step: &Step) -> Self {
        match step {
            Step::Key(key) => self.member(key),
            Step::Index(index) => self.item(Some(*index)),
            Step::Each => self.item(None),
        }
    }

    pub fn member(&self, key: &str) -> Self {
        let may_have = |form: &&Form<'a>| {
            self.only_keys(form).is_none_or(|keys| keys.iter().any(|name| name.is_string(key)))
        };
        let ways =
            self.forms_of(Types::OBJECT).filter(may_have).filter_map(|form| form.member(key, self.is_root));
        Self::of_any(self.schema, ways.collect())
    }

    /// The item at `index`, or any item.
    pub fn item(&self, index: Option<usize>) -> Self {
        let mut ways = Vec::new();
        for form in self.forms_of(Types::LIST) {
            let indexes = index.map_or(0..=form.tuple_length(), |index| index..=index);
            ways.extend(indexes.map(|index| form.item(index)));
        }
        Self::of_any(self.schema, ways)
    }
}

/// Each `$ref` is followed once for a form, which ends cycles and repeats. Nothing when it takes too much work.
fn expand<'a>(schema: &'a Schema, ways: Vec<Vec<Value<'a>>>) -> Option<Vec<Form<'a>>> {
    let mut branches: Vec<_> =
        ways.into_iter().rev().map(|pending| Branch { pending, ..Branch::default() }).collect();
    let (mut forms, mut work_left) = (Vec::new(), MAX_WORK);
    'branches: while let Some(mut branch) = branches.pop() {
        while let Some(part) = branch.pending.pop() {
            work_left = work_left.checked_sub(1)?;
            if part.kind() == Kind::False {
                continue 'branches;
            }
            // A bare `$ref` says nothing itself, and every look-up would go through it.
            let is_bare = part.get("$ref").is_some() && part.entries().nth(1).is_none();
            branch.form.parts.extend((!is_bare).then_some(part));
            let first = branch.pending.len();
            if let Some(link) = part.get("$ref").or(part.get("$dynamicRef")).or(part.get("$recursiveRef")) {
                let target = schema.resolve(&link.as_str().unwrap_or_default());
                branch.form.is_partial |= target.is_none();
                if let Some(target) = target
                    && let address = target.source().as_ptr().addr()
                    && let Err(place) = branch.followed.binary_search(&address)
                {
                    branch.followed.insert(place, address);
                    branch.pending.push(target);
                }
            }
            branch.pending.extend(part.get("allOf").unwrap_or(Value::NULL).items());
            branch.pending.get_mut(first..)?.reverse();
            branch.choices.extend(part.get("anyOf").into_iter().chain(part.get("oneOf")));
        }
        let Some(choices) = branch.choices.pop() else {
            forms.push(branch.form);
            continue;
        };
        let first = branches.len();
        for choice in choices.items() {
            work_left = work_left.checked_sub(1)?;
            branches.push(Branch { pending: vec![choice], ..branch.clone() });
        }
        branches.get_mut(first..)?.reverse();
    }
    Some(forms)
}
