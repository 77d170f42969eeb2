//! A tool's input or output schema: what it allows at each place, and what its `$ref`s lead to.

mod paths;
mod sample;
mod shape;
mod types;

use std::sync::{Arc, OnceLock};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

#[cfg(feature = "schema")]
pub(crate) use paths::ArgumentPath;
pub(crate) use paths::argument_paths;
pub(crate) use sample::sample;
pub(crate) use shape::{Form, Shape};
pub(crate) use types::Types;

use crate::error::Invalid;
use crate::value::json::{Json, Tree, Value, quote_into, segments_of};

/// The schema keyword that says what a list's items are joined with in a query or path: `ids=1,2`.
pub(crate) const SEPARATOR: &str = "x-separator";

/// The schemas that the operations of an API share. They are kept once: copied into each tool, those of a
/// large API would fill gigabytes. They are only known when all operations have been read.
pub(crate) type Shared = Arc<OnceLock<Components>>;

#[derive(Debug)]
pub(crate) struct Schema {
    own: Json,
    /// The components that it names.
    uses: Vec<usize>,
    shared: Option<Shared>,
}

#[derive(Debug, Default)]
pub(crate) struct Components {
    list: Vec<Component>,
    numbers: FxHashMap<String, usize>,
}

#[derive(Debug)]
pub(crate) struct Component {
    name: String,
    schema: Json,
    uses: Vec<usize>,
}

impl Component {
    pub fn new(name: String, schema: &Tree, uses: Vec<usize>) -> Self {
        let schema = Json::parse(&schema.compact()).unwrap_or_else(|_| Value::EMPTY_OBJECT.into());
        Self { name, schema, uses }
    }
}

impl Components {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn push(&mut self, component: Component) {
        self.numbers.insert(component.name.clone(), self.list.len());
        self.list.push(component);
    }
}

impl Schema {
    pub fn new(own: &Tree, uses: Vec<usize>, shared: Option<Shared>) -> Result<Self, Invalid> {
        let own = Json::parse(&own.compact()).map_err(|_| Invalid {
            code: "limit",
            message: "the schema is nested too deeply".to_owned(),
            help: "This limit is fixed. Move inner parts behind a $ref.".to_owned(),
        })?;
        Ok(Self { own, uses, shared })
    }

    /// What the whole schema allows.
    pub fn shape(&self) -> Shape<'_> {
        Shape::of(self, self.own.root())
    }

    fn resolve(&self, link: &str) -> Option<Value<'_>> {
        match self.components() {
            Some(shared) => {
                Some(shared.list.get(*shared.numbers.get(link.strip_prefix("#/$defs/")?)?)?.schema.root())
            }
            None => follow_ref(self.own.root(), link),
        }
    }

    fn components(&self) -> Option<&Components> {
        self.shared.as_ref()?.get()
    }

    /// The schema with every component that it needs under `$defs`.
    pub fn standalone(&self) -> Option<Json> {
        let Some(shared) = self.components().filter(|_| !self.uses.is_empty()) else {
            return Some(self.own.clone());
        };
        let mut text = self.own.text().strip_suffix('}')?.to_owned();
        let mut separator = ",\"$defs\":{";
        let mut is_written = vec![false; shared.len()];
        let mut pending = self.uses.clone();
        while let Some(number) = pending.pop() {
            if !std::mem::replace(is_written.get_mut(number)?, true) {
                let component = shared.list.get(number)?;
                text.push_str(std::mem::replace(&mut separator, ","));
                quote_into(&mut text, &component.name);
                text.extend([":", component.schema.text()]);
                pending.extend(&component.uses);
            }
        }
        Json::parse(&(text + "}}")).ok()
    }
}

/// What a `$ref` such as `#/$defs/Seat` names within `root`. Any other leads nowhere.
pub(crate) fn follow_ref<'a>(root: Value<'a>, link: &str) -> Option<Value<'a>> {
    let pointer = percent_decode_str(link.strip_prefix('#')?).decode_utf8_lossy();
    (pointer.is_empty() || pointer.starts_with('/')).then_some(())?;
    segments_of(&pointer).try_fold(root, |parent, segment| {
        parent.get(&segment).or_else(|| parent.items().nth(segment.parse().ok()?))
    })
}
