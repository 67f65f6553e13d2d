//! The program's own parsers and matchers, taken by path. That reaches the private ones, and saves
//! instrumenting the HTTP stack and the tokenizer.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../../src/base"]
pub mod base {
    pub mod glob;
    pub mod redact;
    pub mod shell;
    pub mod word_list;
}
#[path = "../../harnesses/src/reading/dotenv.rs"]
pub mod dotenv;
#[path = "../../src/audit/identity/mod.rs"]
pub mod identity;
#[path = "../../harnesses/src/model/wildcard.rs"]
pub mod wildcard;

pub use base::{glob, redact};

/// The input as text, parted at zero bytes.
pub fn fields(input: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(input).split('\0').map(str::to_owned).collect()
}
