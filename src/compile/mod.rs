//! Does on load whatever work a call would otherwise repeat.

mod index;
mod template;
mod test;

pub(crate) use index::Index;
pub(crate) use template::Template;
pub(crate) use test::{Affix, Operand, Test, compile_pattern};
