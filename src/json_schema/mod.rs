//! A tool's input or output schema: what it allows at each place, and what its `$ref`s lead to.

mod shape;
mod types;

use std::sync::{Arc, OnceLock};

pub use shape::{Form, Shape};
pub use types::Types;

use indexmap::IndexMap;

use crate::error::Invalid;
use crate::value::json::{Json, Tree, Value, quote_into, segments_of};
use crate::value::url::decode;

/// The schemas that the operations of an API share. A copy for each tool would fill gigabytes for a large API. The
/// cell is filled once all operations have been read.
pub type Shared = Arc<OnceLock<Components>>;

/// Each operation gets its own copy of the components that it needs, unless the copies could come to more than this
/// in all.
const MOST_COPIED_BYTES: usize = 4 << 20;
const DEFS: &str = "#/$defs/";

#[derive(Debug)]
pub struct Schema {
    own: Json,
    shared: Option<Shared>,
}

/// Schemas by their names under `$defs`.
#[derive(Debug, Default)]
pub struct Components {
    by_name: IndexMap<String, Json>,
    bytes: usize,
    /// How many operations share them.
    users: usize,
}

impl Components {
    pub fn used_by(users: usize) -> Self {
        Self { users, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.by_name.len()
    }

    pub fn push(&mut self, name: String, schema: &Tree) {
        let schema = Json::parse(&schema.compact()).unwrap_or_else(|_| Value::EMPTY_OBJECT.into());
        self.bytes += schema.text().len();
        self.by_name.insert(name, schema);
    }

    /// What a `$ref` names.
    pub fn target(&self, link: &str) -> Option<&Json> {
        self.by_name.get(link.strip_prefix(DEFS)?)
    }

    /// The components that `schema` refers to, directly or through other components.
    pub fn needed_by(&self, schema: Value<'_>) -> IndexMap<&str, &Json> {
        let mut needed = IndexMap::<&str, &Json>::new();
        let mut next = Some(schema);
        let mut visited = 0;
        while let Some(schema) = next {
            schema.strings(&mut |text| {
                if let Some(link) = text.as_str()
                    && let Some(name) = link.strip_prefix(DEFS)
                    && let Some((name, component)) = self.by_name.get_key_value(name)
                {
                    needed.insert(name, component);
                }
            });
            next = needed.get_index(visited).map(|(_, component)| component.root());
            visited += 1;
        }
        needed
    }
}

impl Schema {
    pub fn new(own: &Tree, shared: Option<Shared>) -> Result<Self, Invalid> {
        let own = Json::parse(&own.compact()).map_err(|_| Invalid {
            code: "limit",
            message: "the schema is nested too deeply".to_owned(),
            help: "This limit is fixed. Move inner parts behind a $ref.".to_owned(),
        })?;
        Ok(Self::plain(own, shared))
    }

    /// Takes JSON that is already plain JSON Schema.
    pub fn plain(own: Json, shared: Option<Shared>) -> Self {
        Self { own, shared }
    }

    /// What the whole schema allows.
    pub fn shape(&self) -> Shape<'_> {
        Shape::of(self, self.own.root())
    }

    /// A keyword at the top level of the schema.
    pub fn keyword(&self, name: &str) -> Option<Value<'_>> {
        self.own.root().get(name)
    }

    fn resolve(&self, link: &str) -> Option<Value<'_>> {
        match self.components() {
            Some(shared) => shared.target(link).map(Json::root),
            None => follow_ref(self.own.root(), link),
        }
    }

    fn components(&self) -> Option<&Components> {
        self.shared.as_ref()?.get()
    }

    /// The components, where they are too many for [`exported`](Self::exported) to hold them.
    pub fn kept_apart(&self) -> Option<&Shared> {
        let components = self.components()?;
        self.shared.as_ref().filter(|_| components.bytes.saturating_mul(components.users) > MOST_COPIED_BYTES)
    }

    /// The schema with the components that it needs under `$defs`, unless those are kept apart.
    pub fn exported(&self) -> Option<Json> {
        let copied = self.components().filter(|_| self.kept_apart().is_none());
        let needed = copied.map(|shared| shared.needed_by(self.own.root())).unwrap_or_default();
        if needed.is_empty() {
            return Some(self.own.clone());
        }
        let mut text = self.own.text().strip_suffix('}')?.to_owned();
        let mut separator = ",\"$defs\":{";
        for (name, schema) in needed {
            text.push_str(std::mem::replace(&mut separator, ","));
            quote_into(&mut text, name);
            text.extend([":", schema.text()]);
        }
        Json::parse(&(text + "}}")).ok()
    }
}

/// What a `$ref` such as `#/$defs/Seat` names within `root`. Any other leads nowhere.
fn follow_ref<'a>(root: Value<'a>, link: &str) -> Option<Value<'a>> {
    let pointer = decode(link.strip_prefix('#')?);
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return None;
    }
    segments_of(&pointer).try_fold(root, |parent, segment| {
        parent.get(&segment).or_else(|| parent.items().nth(segment.parse().ok()?))
    })
}
