//! A value that shares ownership of the document that it is in, so that the rows of a large table are never copied.

use std::fmt;
use std::sync::Arc;

use super::{Json, Node, Value};

#[derive(Clone)]
pub struct Shared {
    document: Arc<Json>,
    node: Node,
    /// Where its descendants start among the document's nodes.
    below: usize,
}

impl Shared {
    pub fn value(&self) -> Value<'_> {
        let below = self.document.below.get(self.below..self.below + self.node.descendants as usize);
        Value { text: &self.document.text, node: &self.node, below: below.unwrap_or_default() }
    }

    pub fn document(&self) -> &Json {
        &self.document
    }

    /// Shares ownership of `inner`, which must be a part of this value.
    pub fn share(&self, inner: Value<'_>) -> Self {
        let offset = inner.below.as_ptr().addr().wrapping_sub(self.document.below.as_ptr().addr());
        Self { document: Arc::clone(&self.document), node: *inner.node, below: offset / size_of::<Node>() }
    }
}

impl From<Json> for Shared {
    fn from(json: Json) -> Self {
        Self { node: json.root, below: 0, document: Arc::new(json) }
    }
}

/// Leaves out the rest of the document.
impl fmt::Debug for Shared {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.value().source())
    }
}
