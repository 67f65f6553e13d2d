//! `mcp.serverCommand`: one more server, given as a shell-quoted line.

use super::NAME;
use crate::document::{Code, Diagnostic, Node};

pub const SETTING: [&str; 2] = ["mcp", "serverCommand"];

/// The name of the server that it adds.
pub const SERVER: &str = "mcp";

pub fn line_in(settings: &Node) -> Option<&Node> {
    settings.find(&SETTING).filter(|line| line.as_str().is_some_and(|text| !text.is_empty()))
}

/// The line as a definition with `command` and `args`.
pub fn split(line: &Node) -> Node {
    let text = line.as_str().unwrap_or_default();
    let words = shlex::split(text).unwrap_or_else(|| text.split(' ').map(str::to_owned).collect());
    let (program, arguments) = words.split_first().unzip();
    Node::from_json(&line.at, &serde_json::json!({ "command": program, "args": arguments }))
}

/// A line that needs a real shell is an error that ends the start of all servers in settings.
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
