//! Serializes results that hold users' JSON, which must come out as it was written.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

/// Writes finished JSON text as it is.
///
/// serde_json's `RawValue` would bring its parser and float tables into the wasm. There the text travels as
/// bytes instead, which `serialize` writes out unchanged.
pub(crate) fn serialize_verbatim<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    if cfg!(target_arch = "wasm32") {
        return serializer.serialize_bytes(json.as_bytes());
    }
    let raw: &serde_json::value::RawValue = serde_json::from_str(json).map_err(serde::ser::Error::custom)?;
    raw.serialize(serializer)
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
