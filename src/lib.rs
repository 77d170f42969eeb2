//! A rule engine that answers an AI agent's tool calls from scripted mock sets.

#[cfg(target_arch = "wasm32")]
mod wasm;
