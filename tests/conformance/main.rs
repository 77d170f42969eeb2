//! Runs the corpus against the crate, natively and under wasm-bindgen-test.

mod corpus;

use corpus::{Action, Options, Refusal, Script, Stored, Vector, includes};
use serde_json::json;
use toolmock::{Error, Mocks, Outcome};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

type Checked = Result<(), Box<dyn std::error::Error>>;

#[test]
fn matching() -> Checked {
    run_all(include_str!("matching.json"), run_vector)
}

#[test]
fn ordering() -> Checked {
    run_all(include_str!("ordering.json"), run_script)
}

#[test]
fn responses() -> Checked {
    run_all(include_str!("responses.json"), run_script)
}

#[test]
fn requests() -> Checked {
    run_all(include_str!("requests.json"), run_script)
}

#[test]
fn records() -> Checked {
    run_all(include_str!("records.json"), run_script)
}

#[test]
fn record_errors() -> Checked {
    run_all(include_str!("record-errors.json"), run_refusal)
}

#[test]
fn errors() -> Checked {
    run_all(include_str!("errors.json"), run_refusal)
}

/// Reports every rule that is broken, not just the first.
fn run_all<Entry: serde::de::DeserializeOwned>(file: &str, run: fn(&Entry, &Options) -> Checked) -> Checked {
    let rules: Vec<corpus::Named> = serde_json::from_str(file)?;
    // Read apart from the entries, because serde cannot flatten raw JSON into them.
    let options: Vec<Options> = serde_json::from_str(file)?;
    let entries: Vec<Entry> = serde_json::from_str(file)?;
    let failures: Vec<String> = std::iter::zip(&rules, entries.iter().zip(&options))
        .filter_map(|(named, (entry, options))| {
            run(entry, options).err().map(|error| format!("{}: {error}", named.rule))
        })
        .collect();
    assert!(!entries.is_empty() && failures.is_empty(), "\n{}", failures.join("\n"));
    Ok(())
}

fn check(place: &str, actual: &impl serde::Serialize, expected: &serde_json::Value) -> Checked {
    let mut actual = serde_json::to_value(actual)?;
    // The crate gives MCP content as JSON text, where the package gives the blocks.
    let decisions = if let Some(list) = actual.as_array_mut() { list.as_mut_slice() } else { &mut [] };
    for content in decisions.iter_mut().filter_map(|decision| decision.pointer_mut("/response/content")) {
        *content = serde_json::from_str(content.as_str().unwrap_or_default())?;
    }
    if includes(&actual, expected) {
        return Ok(());
    }
    Err(format!("{place}: expected {expected}, got {:.600}", actual.to_string()).into())
}

fn check_exactly(place: &str, actual: &serde_json::Value, expected: &serde_json::Value) -> Checked {
    if actual == expected {
        Ok(())
    } else {
        Err(format!("{place}: expected {expected}, got {actual}").into())
    }
}

fn run_vector(vector: &Vector, _: &Options) -> Checked {
    let mut mocks = vector.setup()?.load()?;
    for (outcome, calls) in [(Outcome::Case, &vector.matches), (Outcome::Blocked, &vector.misses)] {
        for args in calls {
            let decisions =
                [mocks.decide("t", args)?, mocks.explain("t", args)?.decision, mocks.call("t", args)?];
            check(args, &decisions.map(|decision| decision.outcome), &json!([outcome, outcome, outcome]))?;
        }
    }
    Ok(())
}

fn run_script(script: &Script, options: &Options) -> Checked {
    let mut parents = Vec::new();
    let mut mocks = options.setup().load()?;
    for (index, action) in script.script.iter().enumerate() {
        let place = format!("action {index}");
        match (perform(&place, action, &mut mocks, &mut parents), &action.throws) {
            (result, None) => result?,
            (Ok(()), Some(_)) => return Err(format!("{place}: nothing was refused").into()),
            (Err(error), Some(expected)) => {
                let code = error.downcast::<Error>()?.code;
                if expected != true {
                    check(&place, &code, expected)?;
                }
            }
        }
    }
    Ok(())
}

fn perform(place: &str, action: &Action, mocks: &mut Mocks, parents: &mut Vec<Mocks>) -> Checked {
    if let Some(step) = &action.step {
        mocks.step(step.as_deref())?;
    } else if action.reset {
        mocks.reset();
    } else if let Some(overrides) = &action.fork {
        let fork = mocks.fork_with(overrides.setup())?;
        parents.push(std::mem::replace(mocks, fork));
    } else if action.leave_fork {
        *mocks = parents.pop().ok_or("not in a fork")?;
    } else if let Some(Stored { table, key, row }) = &action.store {
        match row {
            Some(row) => mocks.set_record(table, key, row.get())?,
            None => _ = mocks.delete_record(table, key)?,
        }
    } else if let Some(expected) = &action.changes {
        let mut changes = serde_json::to_value(mocks.changes())?;
        let members =
            changes.as_array_mut().into_iter().flatten().flat_map(|it| it.as_object_mut()).flatten();
        for (_, row) in members.filter(|(name, _)| matches!(name.as_str(), "before" | "after")) {
            *row = serde_json::from_str(row.as_str().unwrap_or_default())?;
        }
        check_exactly(place, &changes, expected)?;
    } else if let Some(table) = &action.table {
        let rows = mocks.records(table, action.r#where.as_deref().map(|filter| filter.get()))?;
        let rows = serde_json::from_str(&format!("[{}]", rows.join(",")))?;
        check_exactly(place, &rows, action.rows.as_ref().unwrap_or(&json!(null)))?;
    } else if action.journal.is_some() {
        // The journal is kept by the package, not by the crate.
    } else if let Some(written) = &action.request {
        let request = written.request();
        let decisions = [
            mocks.decide_request(&request)?,
            mocks.explain_request(&request)?.decision,
            mocks.call_request(&request)?,
        ];
        let expected = action.expect.clone().unwrap_or(json!({}));
        check(place, &decisions, &json!([expected, expected, expected]))?;
    } else {
        let tool = action.call.as_ref().or(action.r#match.as_ref()).ok_or("an unknown action")?;
        let args = action.arguments();
        let explained = mocks.explain(tool, &args);
        let decision =
            if action.call.is_some() { mocks.call(tool, &args)? } else { mocks.decide(tool, &args)? };
        let expected = action.expect.clone().unwrap_or(json!({}));
        check(place, &[decision, explained?.decision], &json!([expected, expected]))?;
    }
    Ok(())
}

fn run_refusal(refusal: &Refusal, options: &Options) -> Checked {
    let diagnostics = options.setup().load().err().ok_or("it loaded")?.diagnostics;
    let found: Vec<_> = diagnostics.iter().map(serde_json::to_value).collect::<Result<_, _>>()?;
    let all_found = refusal.errors.iter().all(|expected| found.iter().any(|error| includes(error, expected)));
    if all_found && found.len() == refusal.errors.len() {
        return Ok(());
    }
    Err(format!("expected {}, got {}", json!(refusal.errors), json!(found)).into())
}
