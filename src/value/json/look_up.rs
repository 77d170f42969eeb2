//! Short ways to look into a value.

use std::borrow::Cow;

use super::{Kind, Value};

impl<'a> Value<'a> {
    /// A string's text, or else the value as JSON.
    pub fn as_text(self) -> Cow<'a, str> {
        self.as_str().unwrap_or_else(|| self.compact().into())
    }

    /// The member for the first of `keys` that the object has.
    pub fn first_of(&self, keys: &[&str]) -> Option<Self> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// The member named `key`, or null if there is none. Null has no members or items, so calls can be chained.
    pub fn member(&self, key: &str) -> Self {
        self.get(key).unwrap_or(Value::NULL)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.first_of(keys).is_some()
    }

    /// Whether the member is `true`.
    pub fn is_set(&self, key: &str) -> bool {
        self.member(key).kind() == Kind::True
    }

    /// Whether the member is the string `text`.
    pub fn says(&self, key: &str, text: &str) -> bool {
        self.member(key).is_string(text)
    }

    /// Whether this is a list with the string `text` in it.
    pub fn lists(&self, text: &str) -> bool {
        self.items().any(|item| item.is_string(text))
    }

    /// The items of the member named `key`.
    pub fn list(&self, key: &str) -> Vec<Self> {
        self.member(key).items().collect()
    }
}
