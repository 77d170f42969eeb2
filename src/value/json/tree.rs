//! JSON under construction, in the order it is put together.

use super::{Kind, Value, quote, quote_into};
use crate::value::number::Decimal;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree {
    /// Finished JSON text, written as it is.
    Verbatim(String),
    List(Vec<Tree>),
    Object(Vec<(String, Tree)>),
}

impl Tree {
    pub fn string(text: &str) -> Self {
        Self::Verbatim(quote(text))
    }

    /// The number that `text` reads as, if any.
    pub fn number(text: &str) -> Option<Self> {
        let mut json = String::new();
        Decimal::parse(text.as_bytes()).filter(|_| !Decimal::exponent_is_too_long(text))?.write(&mut json);
        Some(Self::Verbatim(json))
    }

    pub fn compact(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }

    fn write(&self, out: &mut String) {
        let mut separator = "";
        match self {
            Self::Verbatim(json) => out.push_str(json),
            Self::List(items) => {
                out.push('[');
                for item in items {
                    out.push_str(std::mem::replace(&mut separator, ","));
                    item.write(out);
                }
                out.push(']');
            }
            Self::Object(members) => {
                out.push('{');
                for (key, value) in members {
                    out.push_str(std::mem::replace(&mut separator, ","));
                    quote_into(out, key);
                    out.push(':');
                    value.write(out);
                }
                out.push('}');
            }
        }
    }
}

impl From<Value<'_>> for Tree {
    fn from(value: Value<'_>) -> Self {
        match value.kind() {
            Kind::List => Self::List(value.items().map(Self::from).collect()),
            Kind::Object => {
                Self::Object(value.members().map(|(key, value)| (key.into(), value.into())).collect())
            }
            _ => Self::Verbatim(value.source().to_owned()),
        }
    }
}
