//! One line of the JSON Lines of calls that the command line answers.

use serde::Serialize;

use super::{Reader, parse_document};
use crate::error::{LoadError, place_in};
use crate::format::Limits;
use crate::value::json::{Kind, Value};

#[derive(Debug, Serialize)]
pub(crate) struct CallLine {
    tool: Option<String>,
    args: String,
    step: Option<StepChange>,
}

#[derive(Debug, Serialize)]
struct StepChange {
    name: Option<String>,
}

pub(crate) fn read_call_line(line: &[u8]) -> Result<CallLine, LoadError> {
    let document = parse_document(line).map_err(|error| LoadError { diagnostics: vec![*error] })?;
    let mut reader = Reader::at("", Limits::MOST);
    call_line(&mut reader, document.root()).filter(|_| reader.diagnostics.is_empty()).ok_or_else(|| {
        place_in(&document, &mut reader.diagnostics);
        LoadError { diagnostics: reader.diagnostics }
    })
}

fn call_line(reader: &mut Reader, line: Value<'_>) -> Option<CallLine> {
    // OpenAI's function calls and MCP's parameters spell the two fields the second way.
    let [tool, args] = if line.get("name").is_some() { ["name", "arguments"] } else { ["tool", "args"] };
    reader.object(line, "a call", &[tool, args, "step"])?;
    if line.get("step").is_none() || line.get(args).is_some() {
        reader.require(line, tool, "\"the tool's name\"");
    }
    let argument_text =
        |value: Value<'_>| value.as_str().map_or_else(|| value.source().to_owned(), String::from);
    Some(CallLine {
        tool: reader.field(line, tool, Reader::text),
        args: line.get(args).map_or_else(|| "{}".to_owned(), argument_text),
        step: reader.field(line, "step", |reader, step| {
            Some(StepChange { name: if step.kind() == Kind::Null { None } else { Some(reader.text(step)?) } })
        }),
    })
}
