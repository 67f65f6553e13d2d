//! What was meant for the harness's own `mcp add` has become the program.

use harnesses::model::placeholder::is_name_character;

use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let env_key = evidence.launching().env_key;
    let is_assignment = |word: &str| {
        word.split_once('=').is_some_and(|(name, _)| name.chars().all(is_name_character))
    };
    let (message, fix) = match evidence.entry.written.words()[..] {
        [first, ..] if first.starts_with('-') => (
            "its command is a flag that was meant for `mcp add`",
            "Remove the entry, and add it again with such flags before the `--`".to_owned(),
        ),
        [first, ..] if is_assignment(first) => (
            "its command sets a variable, which only a shell could do",
            format!("Move the variable to `{env_key}`, and start with the program"),
        ),
        [_, "mcp", "add", ..] => (
            "its command is the one that adds a server, and not the server",
            "Keep only the server's own command, which follows the name or the `--`".to_owned(),
        ),
        _ => return None,
    };
    Some(Diagnosis::fails(message, fix).kind(Kind::InvalidEntry).at(evidence.word_at(0)))
}
