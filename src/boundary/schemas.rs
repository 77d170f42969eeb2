//! The JSON Schemas of the file formats, and of the results that cross to JavaScript.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::engine::{KnownTool, RoutedDecision};
use crate::definitions::ToolDefinition;
use crate::error::Diagnostic;
use crate::evidence::CaseUsage;
use crate::explain::Explanation;
use crate::format::MockSet;
use crate::format::written::Scenario;
use crate::json_schema::ArgumentPath;
use crate::lint::Body;
use crate::read::{ScenarioParts, TrialParts};

/// Every type that TypeScript receives, directly or inside another.
#[derive(JsonSchema)]
#[allow(dead_code)]
struct Results<'a> {
    argument_path: ArgumentPath,
    case_usage: CaseUsage<'a>,
    diagnostic: Diagnostic,
    explanation: Explanation,
    known_tool: KnownTool<'a>,
    routed_decision: RoutedDecision<'a>,
    scenario_parts: ScenarioParts,
    scripted_body: Body,
    tool_definition: ToolDefinition<'a>,
    trial_parts: TrialParts,
}

/// The schemas of a set, a scenario and the results.
pub fn schemas() -> Value {
    json!({ "set": schema::<MockSet>(), "scenario": schema::<Scenario>(), "results": schema::<Results<'_>>() })
}

fn schema<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(tidy));
    settings.into_generator().into_root_schema_for::<T>()
}

/// An optional field is left out, never null. Number formats such as `uint32` mean nothing to editors.
fn tidy(schema: &mut Schema) {
    schema.remove("format");
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    for field in fields.into_iter().flat_map(|fields| fields.values_mut()).filter_map(Value::as_object_mut) {
        if let Some(Value::Array(types)) = field.get("type")
            && let [only, null] = types.as_slice()
            && null == "null"
        {
            field.insert("type".to_owned(), only.clone());
        }
        let Some(Value::Array(choices)) = field.get_mut("anyOf") else {
            continue;
        };
        choices.retain(|choice| *choice != json!({ "type": "null" }));
        if let [Value::Object(only)] = choices.clone().as_slice() {
            field.shift_remove("anyOf");
            field.extend(only.clone().into_iter().filter(|(key, _)| key != "description"));
        }
    }
}
