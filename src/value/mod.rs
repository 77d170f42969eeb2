//! JSON, numbers, text, times, paths, URLs and patterns. Nothing here knows what a mock is.

pub(crate) mod json;
pub(crate) mod mask;
pub(crate) mod names;
pub(crate) mod number;
pub(crate) mod order;
pub(crate) mod path;
pub(crate) mod pattern;
pub(crate) mod text;
pub(crate) mod time;
pub(crate) mod url;
pub(crate) mod wording;
