//! Made-up machines to run the binary in. Nothing here reads the real home or environment.
//!
//! ```ignore
//! let machine = Machine::new();
//! machine.write_json("@HOME@/.claude.json", json!({"mcpServers": {
//!     "notes": {"command": "@SERVER@", "args": ["notes"]},
//! }}));
//! let report = machine.run(&["installed", "--launch", "--json"]).json();
//! assert_eq!(machine.started(), ["notes"]);
//! ```
//!
//! | In a path, a file, a variable or an argument | Stands for |
//! |---|---|
//! | `@ROOT@` | the temporary folder that is the machine's `/` |
//! | `@HOME@`, `@PROJECT@` | the home folder, and the default working folder |
//! | `@BIN@` | the first folder on `PATH` |
//! | `@SERVER@` | the mock stdio server, whose first argument is a tag |
//! | `@REMOTE@` | the mock HTTP server, whose first path segment is a tag |

mod files;
mod lab;
mod machine;
mod run;
pub mod token;

pub use lab::Lab;
pub use machine::Machine;
pub use run::Run;

/// Text with the slashes of its paths as this system's reports have them.
pub fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}
