//! The JSON Schemas of the file formats, and of the results that cross to JavaScript.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};
use toolmock::definitions::ToolDefinition;
use toolmock::explain::Explanation;
use toolmock::format::written::{MockSet, Scenario};
use toolmock::http::OutgoingRequest;
use toolmock::mocks::KnownTool;
use toolmock::read::{CallLine, ScenarioParts};
use toolmock_analysis::argument_paths::ArgumentPath;
use toolmock_analysis::evidence::{Coverage, DescribedCase, FallbackUsed};
use toolmock_analysis::learn::LearnedSet;
use toolmock_analysis::lint::SchemaMismatch;
use toolmock_analysis::recorded_model::{AddedTurn, ModelLookup, ModelRequest};
use toolmock_analysis::recording::{CaseOptions, CleanCall, Footprint, RecordedSet};
use toolmock_analysis::selection::TrialParts;

use crate::engine::{MemoryRange, RoutedDecision, TextRequest};
use crate::records::{AddedStub, FunctionRun};
use crate::rules::{ComparisonFacts, EngineLimits, RouteParts};
use crate::{EngineRefusal, ValueToShow};

/// Every type that crosses to or from TypeScript, directly or inside another.
#[derive(JsonSchema)]
#[allow(dead_code)]
struct Results<'a> {
    added_stub: AddedStub<'a>,
    added_turn: AddedTurn,
    argument_path: ArgumentPath,
    call_line: CallLine,
    case_options: CaseOptions,
    clean_call: CleanCall,
    comparison_facts: ComparisonFacts,
    coverage: Coverage,
    described_case: DescribedCase<'a>,
    engine_limits: EngineLimits,
    explanation: Explanation,
    fallback_used: FallbackUsed,
    footprint: Footprint,
    function_run: FunctionRun,
    known_tool: KnownTool<'a>,
    memory_range: MemoryRange,
    model_lookup: ModelLookup,
    model_request: ModelRequest,
    outgoing_request: OutgoingRequest,
    recorded_set: RecordedSet,
    learned_set: LearnedSet,
    refusal: EngineRefusal,
    route_parts: RouteParts,
    routed_decision: RoutedDecision<'a>,
    scenario_parts: ScenarioParts,
    schema_mismatch: SchemaMismatch,
    text_request: TextRequest,
    tool_definition: ToolDefinition<'a>,
    trial_parts: TrialParts,
    value_to_show: ValueToShow<'a>,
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
