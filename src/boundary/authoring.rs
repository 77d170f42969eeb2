//! Lossless reading and editing of JSON text.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Crossing, refused};
use crate::authoring::{Edit, edit, outline, parse, pretty};
use crate::matching::Arguments;
use crate::value::path::Path;

/// `text` is the JSON to set or insert, or the new key.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn edit_json(document: &str, op: &str, pointer: &str, text: &str, to: usize) -> Crossing {
    let change = match op {
        "set" => Edit::Set(text),
        "insert" => Edit::Insert(text),
        "rename" => Edit::Rename(text),
        "move" => Edit::Move(to),
        _ => Edit::Remove,
    };
    edit(document, pointer, change).map_err(refused)
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn outline_json(text: &str, pointer: &str, depth: usize) -> Crossing {
    outline(text, pointer, depth).map_err(refused)
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn lay_out_json(text: &str, compact: bool) -> Crossing {
    let (_, json) = parse(text).map_err(refused)?;
    Ok(if compact { json.root().compact() } else { pretty(json.root()) })
}

/// Nothing for malformed arguments.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn call_identity(arguments: &str, ignore: Vec<String>) -> Crossing<Option<String>> {
    let ignore: Vec<Path> = ignore.iter().map(|path| Path::parse(path)).collect();
    let mut identity = None;
    Arguments::read(arguments, &mut Vec::new()).map_err(refused)?.apart_from(&ignore, &mut |rest| {
        identity = Some(rest.canonical());
        true
    });
    Ok(identity)
}
