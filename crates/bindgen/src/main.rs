//! Writes the JavaScript bindings of a compiled wasm: `toolmock-bindgen WASM_FILE OUTPUT_FOLDER`.
//!
//! wasm-bindgen's own command line does the same, but takes minutes to compile because it includes a test runner.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm_file, output_folder] = arguments.as_slice() else {
        return Err("Usage: toolmock-bindgen WASM_FILE OUTPUT_FOLDER".into());
    };
    Bindgen::new()
        .input_path(wasm_file)
        .out_name("toolmock")
        .web(true)?
        .typescript(true)
        // The bindings then check their arguments, so a value of the wrong type throws instead of trapping.
        .debug(true)
        // Each entry of the package says where its wasm comes from.
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(output_folder)?;
    Ok(())
}
