//! Every argument that a condition can name.

use std::collections::VecDeque;

use serde::Serialize;

use super::{Schema, Shape, Types};
use crate::value::json::{Json, Value};
use crate::value::order::sort_by;
use crate::value::path::{Step, push_step};

const MAX_PATHS: usize = 1_000;
const MAX_DEPTH: usize = 8;

/// An argument, or a part of one.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct ArgumentPath {
    /// As a condition's `arg`.
    path: String,
    /// A JSON Schema type apart from null, or "unknown" when it can be several.
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    type_name: &'static str,
    #[serde(rename = "enum", skip_serializing_if = "Option::is_none")]
    choices: Option<Vec<Json>>,
    /// Whether every valid call has it.
    required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

struct Visit<'a> {
    shape: Shape<'a>,
    path: String,
    required: bool,
    /// The positions among their siblings of the steps that lead here.
    trail: Vec<usize>,
    /// What the shapes on the way are made of. Meeting one again is recursion.
    above: Vec<Vec<usize>>,
}

/// In the schema's order, each argument before its parts. Where there are too many, the deepest are left out.
pub(crate) fn argument_paths(schema: &Schema) -> Vec<ArgumentPath> {
    let root = Visit {
        shape: schema.shape(),
        path: String::new(),
        required: true,
        trail: Vec::new(),
        above: Vec::new(),
    };
    let mut queue = VecDeque::from([root]);
    let mut found: Vec<(Vec<usize>, ArgumentPath)> = Vec::new();
    while let Some(mut parent) = queue.pop_front() {
        let structure: Vec<usize> = parent.shape.forms.iter().flat_map(|form| form.structure()).collect();
        if parent.above.len() >= MAX_DEPTH || parent.above.contains(&structure) {
            continue;
        }
        parent.above.push(structure);
        let has_items = !parent.path.is_empty()
            && parent.shape.get("items").or(parent.shape.get("prefixItems")).is_some();
        let keys = parent.shape.keys().into_iter().map(|key| Step::Key(key.into()));
        for (position, step) in
            keys.chain(has_items.then_some(Step::Each)).enumerate().take(MAX_PATHS - found.len())
        {
            let child = parent.child(&step, position);
            if child.shape.forms.is_empty() || child.path.is_empty() {
                continue;
            }
            found.push((child.trail.clone(), child.described()));
            // No path can start with a key that has to be taken whole.
            if !parent.path.is_empty() || !child.path.contains(['.', '[', ']']) {
                queue.push_back(child);
            }
        }
    }
    sort_by(&mut found, |a, b| a.0.cmp(&b.0));
    found.into_iter().map(|(_, path)| path).collect()
}

impl Visit<'_> {
    fn child(&self, step: &Step, position: usize) -> Self {
        let mut path = self.path.clone();
        push_step(&mut path, step);
        let required =
            matches!(step, Step::Key(key) if self.shape.forms.iter().all(|form| form.requires(key)));
        Self {
            shape: self.shape.after(step),
            path,
            required: self.required && required,
            trail: [&*self.trail, &[position]].concat(),
            above: self.above.clone(),
        }
    }

    fn described(&self) -> ArgumentPath {
        let implied =
            self.shape.get("properties").map(|_| "object").or(self.shape.get("items").map(|_| "array"));
        let type_name = match self.shape.types() {
            Types::ANY => implied,
            types => types.only_name(),
        };
        ArgumentPath {
            path: self.path.clone(),
            type_name: type_name.unwrap_or("unknown"),
            choices: self.shape.choices().map(|choices| choices.into_iter().map(Json::from).collect()),
            required: self.required,
            description: self.shape.get("description").and_then(Value::as_str).map(String::from),
        }
    }
}
