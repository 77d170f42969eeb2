//! Serializes results that hold users' JSON, which must come out as it was written.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::Json;

/// serde_json's `RawValue` would bring its parser and float tables into the wasm. So the text travels as
/// bytes, which `serialize` writes out unchanged. No public type may hold a `Json` for that reason.
impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.text().as_bytes())
    }
}

struct BytesAreJson;

impl serde_json::ser::Formatter for BytesAreJson {
    fn write_byte_array<W: Write + ?Sized>(&mut self, writer: &mut W, json: &[u8]) -> io::Result<()> {
        writer.write_all(json)
    }
}

/// Compact JSON. Only a map whose keys are not text could fail, and no result has one.
pub(crate) fn serialize(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(&mut json, BytesAreJson));
    written.ok().and_then(|()| String::from_utf8(json).ok()).unwrap_or_default()
}
