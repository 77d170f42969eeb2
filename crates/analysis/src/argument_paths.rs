//! Lists every argument, and every part of one, that a condition can name. The editor offers these paths.

use std::ops::Range;

use serde::Serialize;
use toolmock::json_schema::{Schema, Shape, Types};
use toolmock::value::json::{Json, Value};
use toolmock::value::path::{Step, push_step};

const MAX_PATHS: usize = 1_000;
const MAX_DEPTH: usize = 8;

/// An argument, or a part of one.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ArgumentPath {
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
    /// Whether null is among the types that its schema states.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    nullable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

struct Visit<'a> {
    shape: Shape<'a>,
    path: String,
    required: bool,
    depth: usize,
    /// The index of its parent among the visits. The root is its own parent.
    parent: usize,
    children: Range<usize>,
    /// Identifies the schemas that describe it. Meeting the same ones further down means that the type is recursive.
    structure: Vec<usize>,
}

/// The paths come in the schema's order, each argument before its parts. The schema is walked breadth first, so if
/// there are too many paths, the deepest are left out. A path has at most `most_steps` steps.
pub fn argument_paths(schema: &Schema, most_steps: Option<usize>) -> Vec<ArgumentPath> {
    let mut visits = vec![Visit::new(schema.shape(), String::new(), true, 0, 0)];
    let mut place = 0;
    while let Some(visit) = visits.get(place).filter(|visit| visit.depth < most_steps.unwrap_or(MAX_DEPTH)) {
        let (first, mut children) = (visits.len(), Vec::new());
        for step in &visit.steps(&visits) {
            let child = visit.child(step, place);
            if !child.shape.forms.is_empty() && !child.path.is_empty() {
                children.push(child);
            }
        }
        if let Some(visit) = visits.get_mut(place) {
            visit.children = first..first + children.len();
        }
        visits.append(&mut children);
        place += 1;
    }
    let mut found = Vec::new();
    if let Some(root) = visits.first() {
        describe_below(&visits, root, &mut found);
    }
    found
}

fn describe_below(visits: &[Visit<'_>], parent: &Visit<'_>, found: &mut Vec<ArgumentPath>) {
    for child in visits.get(parent.children.clone()).unwrap_or_default() {
        found.push(child.described());
        describe_below(visits, child, found);
    }
}

impl<'a> Visit<'a> {
    fn new(shape: Shape<'a>, path: String, required: bool, depth: usize, parent: usize) -> Self {
        let mut structure = Vec::new();
        shape.forms.iter().for_each(|form| form.add_structure(&mut structure));
        Self { shape, path, required, depth, parent, children: 0..0, structure }
    }

    /// The steps to its parts, as far as there is room for them among `visits`.
    fn steps(&self, visits: &[Self]) -> Vec<Step> {
        let (room, mut steps) = (MAX_PATHS + 1 - visits.len(), Vec::new());
        // A top-level key that contains `.`, `[` or `]` can only be named whole, so no path leads into it.
        let is_whole_key = self.depth == 1 && self.path.bytes().any(|byte| b".[]".contains(&byte));
        if room == 0 || is_whole_key || self.recurs(visits) {
            return steps;
        }
        for key in self.shape.keys().iter().take(room) {
            steps.push(Step::Key(key.as_str().into()));
        }
        if steps.len() < room && self.depth > 0 && self.shape.has_any(&["items", "prefixItems"]) {
            steps.push(Step::Each);
        }
        steps
    }

    fn recurs(&self, visits: &[Self]) -> bool {
        let mut above = self;
        while let Some(parent) = visits.get(above.parent).filter(|_| above.depth > 0) {
            if parent.structure == self.structure {
                return true;
            }
            above = parent;
        }
        false
    }

    /// `place` is the index of `self` among the visits.
    fn child(&self, step: &Step, place: usize) -> Self {
        let mut path = self.path.clone();
        push_step(&mut path, step);
        let required =
            matches!(step, Step::Key(key) if self.shape.forms.iter().all(|form| form.requires(key)));
        Self::new(self.shape.after(step), path, self.required && required, self.depth + 1, place)
    }

    fn described(&self) -> ArgumentPath {
        let type_name = match self.shape.types() {
            Types::ANY if self.shape.has_any(&["properties"]) => "object",
            Types::ANY if self.shape.has_any(&["items"]) => "array",
            types => types.only_name().unwrap_or("unknown"),
        };
        ArgumentPath {
            path: self.path.clone(),
            type_name,
            choices: self.shape.choices().map(|choices| choices.into_iter().map(Json::from).collect()),
            required: self.required,
            nullable: self.shape.types() != Types::ANY && self.shape.types().meets(Types::NULL),
            default: self.shape.get("default").map(Json::from),
            description: self.shape.get("description").and_then(Value::as_str).map(String::from),
        }
    }
}

#[cfg(test)]
mod tests {
    use toolmock::json_schema::Schema;
    use toolmock::value::json::Json;

    fn paths_of(schema: &str) -> Vec<(String, bool)> {
        let paths = super::argument_paths(&Schema::plain(Json::parse(schema).unwrap(), None), None);
        paths.into_iter().map(|path| (path.path, path.required)).collect()
    }

    #[test]
    fn a_part_is_required_only_if_all_that_holds_it_is() {
        let inner = r#"{"properties":{"x":{}},"required":["x"]}"#;
        let paths = paths_of(&format!(r#"{{"properties":{{"a":{inner},"b":{inner}}},"required":["a"]}}"#));
        let expected = [("a", true), ("a.x", true), ("b", false), ("b.x", false)];
        assert_eq!(paths, expected.map(|(path, required)| (path.to_owned(), required)));
    }

    #[test]
    fn a_recursive_type_is_not_entered_again() {
        assert_eq!(paths_of(r##"{"properties":{"next":{"$ref":"#"}}}"##), [("next".to_owned(), false)]);
    }
}
