//! `mcp.serverCommand`: one more server, given as a shell-quoted line.

use std::borrow::Cow;

use super::definition::{Definition, KEYS};
use super::profile::NAME;
use crate::document::{Code, Diagnostic, Node};

/// The name of the server that it adds.
const SERVER: &str = "mcp";

pub fn line_in(settings: &Node) -> Option<&Node> {
    settings
        .find(&["mcp", "serverCommand"])
        .filter(|line| line.as_str().is_some_and(|text| !text.is_empty()))
}

pub fn definition(line: &Node) -> Definition<'_> {
    Definition { name: SERVER, written: Cow::Owned(split(line)), keys: KEYS, line: Some(line) }
}

/// The line as a definition with `command` and `args`.
pub fn split(line: &Node) -> Node {
    let text = line.as_str().unwrap_or_default();
    let words = shlex::split(text).unwrap_or_else(|| text.split(' ').map(str::to_owned).collect());
    let (program, arguments) = words.split_first().unzip();
    Node::from_json(&line.at, &serde_json::json!({ "command": program, "args": arguments }))
}

/// A line that needs a real shell is an error, which keeps every server in settings from starting.
pub fn fault(line: &Node) -> Option<Diagnostic> {
    let message = format!(
        "`mcp.serverCommand` holds a shell operator or wildcard, so {NAME} starts no server from \
         any settings file"
    );
    let fix = "Quote that character, or move the line into a script";
    let problem = Diagnostic::new(Code::InvalidEntry, &line.at, message, fix);
    needs_shell(line.as_str()?).then(|| problem.server(SERVER))
}

fn needs_shell(line: &str) -> bool {
    let mut quote = None;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None | Some('"'), '\\') => _ = characters.next(),
            (None, '"' | '\'') => quote = Some(character),
            (None, _) if "|&;()<>*?".contains(character) => return true,
            (Some(opening), _) if opening == character => quote = None,
            _ => {}
        }
    }
    false
}
