//! How large sets and calls may be.

/// For the text of a set, a scenario or tool definitions.
pub const MAX_SET_BYTES: usize = 64 << 20;
/// For arguments, and for a body after templating.
pub const MAX_PAYLOAD_BYTES: usize = 16 << 20;

/// How large a set's parts may be.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Conditions in a case.
    pub conditions: usize,
    /// Cases for a tool.
    pub cases: usize,
    /// Bytes of UTF-8 in a response's body.
    pub body_bytes: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self { conditions: 20, cases: 50, body_bytes: 65_536 };
    pub const MOST: Self = Self { conditions: 1_000, cases: 100_000, body_bytes: MAX_PAYLOAD_BYTES };
}
