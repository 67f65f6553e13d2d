//! The program's own parsers and matchers, taken by path. That reaches the private ones, and saves
//! instrumenting the HTTP stack and the tokenizer.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../../harnesses/src/dotenv.rs"]
pub mod dotenv;
#[path = "../../src/glob.rs"]
pub mod glob;
#[path = "../../src/identity/mod.rs"]
pub mod identity;
#[path = "../../src/redact/mod.rs"]
pub mod redact;
#[path = "../../src/shell.rs"]
pub mod shell;
#[path = "../../harnesses/src/wildcard.rs"]
pub mod wildcard;
#[path = "../../src/word_list.rs"]
pub mod word_list;

/// The input as text, parted at zero bytes.
pub fn fields(input: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(input).split('\0').map(str::to_owned).collect()
}
