//! One line of the JSON Lines of calls that the command line answers.

use serde::Serialize;

use super::Reader;
use super::document::{parse_or_refuse, read_whole};
use crate::error::LoadError;
use crate::value::json::{Kind, Value};

/// A call, a change of step, or both.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CallLine {
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    /// The argument text as written.
    args: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<StepChange>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct StepChange {
    /// Absent to leave the current step.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

pub fn read_call_line(line: &[u8]) -> Result<CallLine, LoadError> {
    read_whole(&parse_or_refuse(line)?, call_line)
}

fn call_line(reader: &mut Reader, line: Value<'_>) -> Option<CallLine> {
    // OpenAI's function calls and MCP's parameters spell the two fields the second way.
    let [tool, args] = if line.get("name").is_some() { ["name", "arguments"] } else { ["tool", "args"] };
    reader.object(line, "a call", &[tool, args, "step"])?;
    if line.get("step").is_none() || line.get(args).is_some() {
        reader.require(line, tool, "\"the tool's name\"");
    }
    Some(CallLine {
        tool: reader.field(line, tool, Reader::text),
        args: line.get(args).map_or_else(|| "{}".to_owned(), as_written),
        step: reader.field(line, "step", |reader, step| {
            Some(StepChange { name: if step.kind() == Kind::Null { None } else { Some(reader.text(step)?) } })
        }),
    })
}

/// A string is its text, and any other value is its JSON.
pub fn as_written(value: Value<'_>) -> String {
    value.as_str().map_or_else(|| value.source().to_owned(), String::from)
}
