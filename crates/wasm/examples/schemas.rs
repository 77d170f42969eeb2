//! Prints the schemas from which `npm run generate` writes schema/ and the TypeScript types.

fn main() {
    println!("{:#}", toolmock_wasm::schemas::schemas());
}
