//! What a schema allows at one place, seen through `$ref`, `allOf`, `anyOf` and `oneOf`.
//!
//! The view errs on the side of allowing more, so whatever it rules out, the schema rules out too.
//! The one exception is a key that an object does not list: JSON Schema allows it, but no model is told of it.

use std::collections::HashSet;

use super::{Schema, Types};
use crate::value::json::{Kind, Value};
use crate::value::path::Step;

/// How many schemas are looked at for one place. Past that, anything is allowed there.
const MAX_WORK: usize = 2_000;

/// One alternative of a schema: a list of schemas that must all hold, with `$ref`, `allOf`, `anyOf` and `oneOf`
/// already expanded.
#[derive(Clone)]
pub struct Form<'a> {
    parts: Vec<Value<'a>>,
    /// Whether the form has further parts that could not be read, such as the target of a broken `$ref`.
    is_partial: bool,
    /// The types that all parts allow. They are cached because every member look-up needs them, and a long `allOf`
    /// has many parts.
    types: Types,
}

/// The alternatives that a schema allows at one place. With no forms, no value is allowed there.
#[derive(Clone)]
pub struct Shape<'a> {
    schema: &'a Schema,
    pub forms: Vec<Form<'a>>,
    is_root: bool,
}

impl<'a> Form<'a> {
    fn new(parts: Vec<Value<'a>>, is_partial: bool) -> Self {
        let mut form = Self { parts, is_partial, types: Types::ANY };
        let mut stated = Types::ANY.0;
        let mut listed = 0;
        for keyword in form.all("type") {
            stated &= Types::stated(keyword).0;
        }
        for choice in form.choices().unwrap_or_default() {
            listed |= Types::of(choice).0;
        }
        form.types = Types(if listed & stated == 0 { stated } else { listed & stated });
        form
    }

    /// The keyword's value in each part that has it.
    pub fn all(&self, keyword: &str) -> Vec<Value<'a>> {
        members_named(keyword, &self.parts)
    }

    pub fn get(&self, keyword: &str) -> Option<Value<'a>> {
        self.parts.iter().find_map(|part| part.get(keyword))
    }

    pub fn has_any(&self, keywords: &[&str]) -> bool {
        self.parts.iter().any(|part| part.has_any(keywords))
    }

    /// Whether a part has the string `text` for the keyword.
    pub fn says(&self, keyword: &str, text: &str) -> bool {
        self.parts.iter().any(|part| part.says(keyword, text))
    }

    pub fn types(&self) -> Types {
        self.types
    }

    /// The only values allowed, where the form lists them.
    pub fn choices(&self) -> Option<Vec<Value<'a>>> {
        let mut kept = None;
        for only in self.all("const") {
            narrow(&mut kept, vec![only]);
        }
        for list in &self.all("enum") {
            narrow(&mut kept, list.items().collect());
        }
        kept
    }

    pub fn requires(&self, key: &str) -> bool {
        self.parts.iter().any(|part| part.member("required").lists(key))
    }

    /// Adds the addresses of the schemas that describe the form's members and items. Two forms with the same
    /// addresses have the same structure, which is how recursion is found.
    pub fn add_structure(&self, structure: &mut Vec<usize>) {
        for keyword in ["properties", "additionalProperties", "items", "prefixItems"] {
            structure.extend(self.all(keyword).into_iter().map(address_of));
        }
    }

    /// What each part says of the property `key`.
    fn named(&self, key: &str) -> Vec<Value<'a>> {
        members_named(key, &self.all("properties"))
    }

    /// The schemas that the member `key` must fit. `None` when the form does not allow that member.
    fn member(&self, key: &str, is_root: bool) -> Option<Vec<Value<'a>>> {
        let mut named = self.named(key);
        let may_name_more = &["patternProperties", "if", "dependentSchemas", "dependencies"];
        if !named.is_empty() || self.is_partial || self.has_any(may_name_more) {
            return Some(named);
        }
        if let Some(others) = self.get("additionalProperties").or_else(|| self.get("unevaluatedProperties")) {
            named.push(others);
            return Some(named);
        }
        // With no properties, a tool takes no arguments but an inner object takes any.
        let lists_keys = self.all("properties").iter().any(|properties| is_root || !properties.is_empty());
        (!lists_keys || self.requires(key)).then_some(named)
    }

    fn item(&self, index: usize) -> Vec<Value<'a>> {
        let mut schemas = Vec::new();
        for part in &self.parts {
            let is_old_tuple = !part.has("prefixItems") && part.member("items").kind() == Kind::List;
            let (first, rest) =
                if is_old_tuple { ("items", "additionalItems") } else { ("prefixItems", "items") };
            if let Some(schema) = part.member(first).items().nth(index).or_else(|| part.get(rest)) {
                schemas.push(schema);
            }
        }
        schemas
    }

    /// How many items have a schema of their own.
    pub fn tuple_length(&self) -> usize {
        let lists = self.parts.iter().flat_map(|part| [part.member("prefixItems"), part.member("items")]);
        lists.map(|list| list.items().count()).max().unwrap_or(0)
    }
}

fn members_named<'a>(name: &str, objects: &[Value<'a>]) -> Vec<Value<'a>> {
    objects.iter().filter_map(|object| object.get(name)).collect()
}

/// Intersects the choices so far with `others`.
fn narrow<'a>(kept: &mut Option<Vec<Value<'a>>>, others: Vec<Value<'a>>) {
    let Some(choices) = kept else {
        *kept = Some(others);
        return;
    };
    let allowed: HashSet<String> = others.iter().map(|other| other.canonical()).collect();
    choices.retain(|choice| allowed.contains(&choice.canonical()));
}

fn address_of(schema: Value<'_>) -> usize {
    schema.source().as_ptr().addr()
}

/// A form that is still being expanded.
#[derive(Clone, Default)]
struct Branch<'a> {
    parts: Vec<Value<'a>>,
    is_partial: bool,
    pending: Vec<Value<'a>>,
    /// The `anyOf` and `oneOf` lists from which an alternative is still to be picked.
    choices: Vec<Value<'a>>,
    /// The sorted addresses of the `$ref` targets that have been followed.
    followed: Vec<usize>,
}

impl<'a> Shape<'a> {
    pub(super) fn of(schema: &'a Schema, root: Value<'a>) -> Self {
        let empty = Self { schema, forms: Vec::new(), is_root: false };
        Self { is_root: true, ..empty.beside(root) }
    }

    /// What fits any one of `ways`, in the same schema.
    fn of_any(&self, ways: Vec<Branch<'a>>) -> Self {
        let unknown = || vec![Form::new(Vec::new(), true)];
        Self { schema: self.schema, forms: expand(self.schema, ways).unwrap_or_else(unknown), is_root: false }
    }

    pub fn types(&self) -> Types {
        Types(self.forms.iter().fold(0, |all, form| all | form.types().0))
    }

    pub fn get(&self, keyword: &str) -> Option<Value<'a>> {
        self.forms.iter().find_map(|form| form.get(keyword))
    }

    pub fn has_any(&self, keywords: &[&str]) -> bool {
        self.forms.iter().any(|form| form.has_any(keywords))
    }

    /// Whether `text` may stand here, as far as types and choices tell.
    pub fn allows_text(&self, text: &str) -> bool {
        self.forms.iter().any(|form| form.types().meets(Types::TEXT) && admits(form.choices(), text))
    }

    /// Whether the schema has a property of this name.
    pub fn names(&self, key: &str) -> bool {
        self.forms.iter().any(|form| !form.named(key).is_empty())
    }

    /// The only values allowed apart from null, if every form lists them.
    pub fn choices(&self) -> Option<Vec<Value<'a>>> {
        let mut choices = Vec::new();
        let mut seen = HashSet::new();
        for form in &self.forms {
            let types = form.types();
            if types == Types::NULL {
                continue;
            }
            for choice in form.choices()? {
                if choice.kind() != Kind::Null
                    && types.meets(Types::of(choice))
                    && seen.insert(choice.source())
                {
                    choices.push(choice);
                }
            }
        }
        (!choices.is_empty()).then_some(choices)
    }

    /// The members that the schema names, in the schema's order.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        let mut seen = HashSet::new();
        let mut add = |name: &Value<'_>| {
            if let Some(name) = name.as_str().filter(|name| seen.insert(name.to_string())) {
                keys.push(name.into());
            }
        };
        for form in self.forms.iter().filter(|form| form.types().meets(Types::OBJECT)) {
            for properties in &form.all("properties") {
                properties.entries().for_each(|(name, _)| add(&name));
            }
            for names in &form.all("required") {
                names.items().for_each(|name| add(&name));
            }
            self.only_keys(form).unwrap_or_default().iter().for_each(&mut add);
        }
        keys
    }

    /// The allowed keys of an object whose `propertyNames` lists them.
    fn only_keys(&self, form: &Form<'a>) -> Option<Vec<Value<'a>>> {
        self.beside(form.get("propertyNames")?).choices()
    }

    pub fn only(&self, form: &Form<'a>) -> Self {
        Self { forms: vec![form.clone()], ..*self }
    }

    /// What another part of the same schema allows.
    pub fn beside(&self, part: Value<'a>) -> Self {
        self.of_any(vec![Branch::of(vec![part])])
    }

    /// What fits all of `more` too.
    pub fn and(&self, more: &[Value<'a>]) -> Self {
        let narrowed = |form: &Form<'a>| Branch { parts: form.parts.clone(), ..Branch::of(more.to_vec()) };
        self.of_any(self.forms.iter().map(narrowed).collect())
    }

    pub fn after(&self, step: &Step) -> Self {
        match step {
            Step::Key(key) => self.member(key),
            Step::Index(index) => self.item(Some(*index)),
            Step::Each => self.item(None),
        }
    }

    pub fn member(&self, key: &str) -> Self {
        let mut ways = Vec::new();
        for form in &self.forms {
            if form.types().meets(Types::OBJECT)
                && admits(self.only_keys(form), key)
                && let Some(schemas) = form.member(key, self.is_root)
            {
                ways.push(Branch::of(schemas));
            }
        }
        self.of_any(ways)
    }

    /// The item at `index`, or any item.
    pub fn item(&self, index: Option<usize>) -> Self {
        let mut ways = Vec::new();
        for form in self.forms.iter().filter(|form| form.types().meets(Types::LIST)) {
            let indexes = index.map_or_else(|| 0..=form.tuple_length(), |index| index..=index);
            ways.extend(indexes.map(|index| Branch::of(form.item(index))));
        }
        self.of_any(ways)
    }
}

/// Whether `text` is among the choices, if there are any.
fn admits(choices: Option<Vec<Value<'_>>>, text: &str) -> bool {
    choices.is_none_or(|choices| choices.iter().any(|choice| choice.is_string(text)))
}

impl<'a> Branch<'a> {
    /// One in which all of `schemas` hold.
    fn of(schemas: Vec<Value<'a>>) -> Self {
        Self { pending: schemas, ..Self::default() }
    }

    /// Adds `part` to the form, and queues the schemas that it refers to.
    fn add(&mut self, schema: &'a Schema, part: Value<'a>) {
        // A bare `$ref` or `allOf` says nothing itself, and every look-up would go through it.
        if !part.has_any(&["$ref", "allOf"]) || part.entries().nth(1).is_some() {
            self.parts.push(part);
        }
        self.pending.extend(part.list("allOf").into_iter().rev());
        if let Some(link) = part.first_of(&["$ref", "$dynamicRef", "$recursiveRef"]) {
            let target = schema.resolve(&link.as_str().unwrap_or_default());
            self.is_partial |= target.is_none();
            if let Some(target) = target
                && let Err(place) = self.followed.binary_search(&address_of(target))
            {
                self.followed.insert(place, address_of(target));
                self.pending.push(target);
            }
        }
        self.choices.extend(part.get("anyOf").into_iter().chain(part.get("oneOf")));
    }
}

/// Expands each branch into forms. A form follows each `$ref` only once, which ends cycles. Returns `None` when that
/// takes more than `MAX_WORK`.
fn expand<'a>(schema: &'a Schema, ways: Vec<Branch<'a>>) -> Option<Vec<Form<'a>>> {
    let mut branches = ways;
    let mut forms = Vec::new();
    let mut work_left = MAX_WORK;
    'branches: while let Some(mut branch) = branches.pop() {
        while let Some(part) = branch.pending.pop() {
            work_left = work_left.checked_sub(1)?;
            if part.kind() == Kind::False {
                continue 'branches;
            }
            branch.add(schema, part);
        }
        let Some(choices) = branch.choices.pop() else {
            forms.push(Form::new(branch.parts, branch.is_partial));
            continue;
        };
        for choice in choices.items() {
            work_left = work_left.checked_sub(1)?;
            let mut picked = branch.clone();
            picked.pending.push(choice);
            branches.push(picked);
        }
    }
    // The stack gave the branches in reverse order.
    forms.reverse();
    Some(forms)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    fn schema(text: &str) -> Schema {
        Schema::plain(json(text), None)
    }

    #[test]
    fn all_of_narrows_and_any_of_widens() {
        let schema = schema(
            r#"{"allOf":[{"type":["string","integer","null"]}],"anyOf":[{"type":"number"},{"type":"string"}]}"#,
        );
        assert_eq!(schema.shape().types().names(), ["string", "integer"]);
    }

    #[test]
    fn a_cycle_of_references_ends() {
        let schema = schema(r##"{"$ref":"#/$defs/a","$defs":{"a":{"type":"array","$ref":"#"}}}"##);
        assert_eq!(schema.shape().types(), Types::LIST);
    }

    #[test]
    fn empty_properties_allow_no_argument_but_any_inner_member() {
        assert!(schema(r#"{"properties":{}}"#).shape().member("x").forms.is_empty());
        assert!(
            !schema(r#"{"properties":{"a":{"properties":{}}}}"#)
                .shape()
                .member("a")
                .member("x")
                .forms
                .is_empty()
        );
    }

    #[test]
    fn a_schema_with_too_many_alternatives_allows_anything() {
        let choices = vec![r#"{"anyOf":[{"type":"string"},{"type":"string"}]}"#; 20].join(",");
        assert_eq!(schema(&format!(r#"{{"allOf":[{choices}]}}"#)).shape().types(), Types::ANY);
    }
}
