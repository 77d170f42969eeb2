//! Holds the direction of the layers of `src/`.
#![cfg(not(target_arch = "wasm32"))]

use std::path::Path;
use std::{fs, io};

/// From the top down. A module may name only itself and the modules in the rows below its own.
const LAYERS: [&[&str]; 8] = [
    &["explain"],
    &["mocks"],
    &["definitions"],
    &["read", "http"],
    &["matching"],
    &["format", "json_schema"],
    &["error"],
    &["value"],
];

fn row_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

/// What is wrong with a file, given its module's path. Comments count too, for their links.
fn faults(module_path: &[&str], text: &str) -> Vec<String> {
    let own = module_path.first().copied().unwrap_or_default();
    let Some(own_row) = row_of(own) else {
        return vec![format!("`{own}` is in no layer")];
    };
    let mut faults = Vec::new();
    for after in text.split("crate::").skip(1) {
        let used: String =
            after.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect();
        if used != own && row_of(&used).is_none_or(|row| row <= own_row) {
            faults.push(format!("`crate::{used}` is no module in a layer below `{own}`"));
        }
    }
    // In a file's own tests, `super` is the file.
    let outside_tests = text.split("#[cfg(test)]").next().unwrap_or_default();
    if outside_tests.contains(&"super::".repeat(module_path.len())) {
        faults.push(format!("`super::` leads out of `{own}`: write the path from `crate::`"));
    }
    faults
}

fn faults_under(path: &Path, parents: &[&str]) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let module_path = if name == "mod" { parents.to_vec() } else { [parents, &[&name]].concat() };
        if path.is_dir() {
            found.extend(faults_under(&path, &module_path)?);
        } else if module_path != ["lib"] && path.extension().is_some_and(|extension| extension == "rs") {
            let in_file = faults(&module_path, &fs::read_to_string(&path)?);
            found.extend(in_file.iter().map(|fault| format!("{}: {fault}", path.display())));
        }
    }
    Ok(found)
}

#[test]
fn every_module_uses_only_the_layers_below_it() -> io::Result<()> {
    let faults = faults_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[])?;
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    Ok(())
}

#[test]
fn each_way_out_of_a_layer_is_found() {
    assert!(faults(&["read", "set"], "use crate::format::Op; use super::Reader;").is_empty());
    for text in [
        "use crate::mocks::Plan;",
        "use crate::http::Request;",
        "/// See [`crate::Mocks`].",
        "use crate::{format, mocks};",
        "use super::super::mocks::Plan;",
    ] {
        assert_eq!(faults(&["read", "set"], text).len(), 1, "{text}");
    }
    assert_eq!(faults(&["unlisted"], "").len(), 1);
}
