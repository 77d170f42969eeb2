//! Lets the caller hide a value, such as a credential, before the engine puts it into words.

use std::borrow::Cow;

use super::json::{Json, Value};

/// Takes a path and the whole text of the value there. Returns the text to show in its place, or `None` to show the
/// value.
type Replace<'m> = &'m dyn Fn(&str, &str) -> Option<String>;

/// Hides values in messages. It sees each value before that is shortened. It gets the empty path for the whole
/// arguments, and for text that is at no one path.
#[derive(Clone, Copy)]
pub struct Mask<'m>(pub Option<Replace<'m>>);

/// A value as it may be shown.
pub enum Masked<'a> {
    Unchanged(Value<'a>),
    Replaced(Json),
}

impl Mask<'_> {
    /// Shows everything.
    pub const NONE: Mask<'static> = Mask(None);

    pub fn is_none(self) -> bool {
        self.0.is_none()
    }

    /// For text that need not be JSON, such as malformed arguments or a URL.
    pub fn text<'a>(self, text: &'a str) -> Cow<'a, str> {
        self.0.and_then(|replace| replace("", text)).map_or(text.into(), Cow::from)
    }

    /// A replacement that is not JSON is shown as a string.
    pub fn value<'a>(self, path: &str, value: Value<'a>) -> Masked<'a> {
        match self.0.and_then(|replace| replace(path, value.source())) {
            Some(text) => Masked::Replaced(Json::parse(&text).unwrap_or_else(|_| Json::string(&text))),
            None => Masked::Unchanged(value),
        }
    }
}

impl Masked<'_> {
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Unchanged(value) => *value,
            Self::Replaced(json) => json.root(),
        }
    }
}
