//! A place is an argument, or a part of one, together with what the tool's schema allows there. Each place that a
//! case names is looked up in the schema once, and is then known by its number.

use rustc_hash::FxHashMap;
use toolmock::json_schema::{Schema, Shape, Types};
use toolmock::value::json::Value;
use toolmock::value::path::{Step, push_step};
use toolmock::value::wording::{closest, quoted};

use crate::lint::finding::first_few;

const MOST_NAMED: usize = 12;

pub(super) struct Place<'a> {
    pub path: String,
    pub shape: Shape<'a>,
    pub types: Types,
    pub choices: Option<Vec<Value<'a>>>,
}

/// Why the schema has nothing at the next step of a path.
#[derive(Clone)]
pub(super) struct DeadEnd {
    pub cause: String,
    pub help: String,
    /// Whether the help names what was probably meant.
    pub is_typo: bool,
}

pub(super) struct Places<'a> {
    list: Vec<Place<'a>>,
    steps: FxHashMap<(usize, Step), Result<usize, DeadEnd>>,
}

impl<'a> Place<'a> {
    fn new(path: String, shape: Shape<'a>) -> Self {
        Self { path, types: shape.types(), choices: shape.choices(), shape }
    }

    /// A clause such as `"days" is of type integer`.
    pub fn type_statement(&self) -> String {
        format!("{} is of type {}", quoted(&self.path), self.types.names().join(" or "))
    }

    fn dead_end(&self, step: &Step) -> DeadEnd {
        let path = &self.path;
        let (cause, help, is_typo) = match step {
            Step::Key(key) if self.types.meets(Types::OBJECT) => return self.lacking(key),
            Step::Key(key) if self.types.meets(Types::LIST) => {
                let mut meant = format!("{path}[*]");
                push_step(&mut meant, step);
                (
                    format!("so it has no member {}", quoted(key)),
                    format!("For any of its items, write {}.", quoted(&meant)),
                    true,
                )
            }
            Step::Key(key) => (
                format!("so it has no member {}", quoted(key)),
                format!("Write {} alone.", quoted(path)),
                false,
            ),
            _ => ("and has no such item".to_owned(), format!("Write {} alone.", quoted(path)), false),
        };
        DeadEnd { cause: format!("{}, {cause}", self.type_statement()), help, is_typo }
    }

    fn lacking(&self, key: &str) -> DeadEnd {
        let keys = self.shape.keys();
        let meant = closest(key, keys.iter().map(String::as_str));
        let help = match meant {
            Some(meant) => format!("Did you mean {}?", quoted(meant)),
            None if keys.is_empty() => {
                "It has none at all. Remove this, or update the tool's definition.".to_owned()
            }
            None => format!("It has {}.", first_few(keys.iter().map(|key| quoted(key)), MOST_NAMED)),
        };
        let cause = match self.path.as_str() {
            "" => format!("the tool has no argument {}", quoted(key)),
            path => format!("{} has no member {}", quoted(path), quoted(key)),
        };
        DeadEnd { cause, help, is_typo: meant.is_some() }
    }
}

impl<'a> Places<'a> {
    /// The place of the whole arguments object.
    pub const ROOT: usize = 0;

    pub fn new(schema: &'a Schema) -> Self {
        Self { list: vec![Place::new(String::new(), schema.shape())], steps: FxHashMap::default() }
    }

    pub fn get(&self, place: usize) -> Option<&Place<'a>> {
        self.list.get(place)
    }

    pub fn step(&mut self, from: usize, step: &Step) -> Result<usize, DeadEnd> {
        let Self { list, steps } = self;
        let found = steps.entry((from, step.clone())).or_insert_with(|| {
            let Some(parent) = list.get(from) else { return Ok(from) };
            let shape = parent.shape.after(step);
            if shape.forms.is_empty() {
                return Err(parent.dead_end(step));
            }
            let mut path = parent.path.clone();
            push_step(&mut path, step);
            list.push(Place::new(path, shape));
            Ok(list.len() - 1)
        });
        found.clone()
    }
}
