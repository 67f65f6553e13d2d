//! Finds the rules that hide nothing although they name a server.

use std::collections::HashSet;

use super::permissions::{self, Permissions, Rule};
use super::wire::sanitized;
use crate::document::Diagnostic;
use crate::harness::Profile;
use crate::model::offer::{Connected, Offered};
use crate::model::wildcard;

/// Deny rules that were meant for a listed server and match none of its tools. Any other rule may
/// be for a built-in, a plugin's tool or a server that was not listed. `server_names` has
/// every server that a source names.
pub fn unmatched_filters(
    server_names: &[String],
    profile: &Profile,
    rules: &Permissions,
    servers: &[Connected],
    tools: &[Offered],
) -> Vec<Diagnostic> {
    let names: HashSet<String> =
        tools.iter().map(|tool| rules.fold_case(&tool.exposed_as)).collect();
    let listed: HashSet<&str> = servers.iter().map(|server| server.name).collect();
    let unlisted: Vec<_> =
        server_names.iter().filter(|name| !listed.contains(name.as_str())).collect();
    let matches_a_tool = |key: &String| {
        let matches = |name: &String| wildcard::matches_with_single(key, name);
        if permissions::is_pattern(key) { names.iter().any(matches) } else { names.contains(key) }
    };
    let unmatched = |rule: &Rule| {
        let key = &rule.key;
        let is_for_builtin = profile.builtin_tools.contains(&key.as_str());
        if is_for_builtin
            || matches_a_tool(&rule.comparable)
            || unlisted.iter().any(|name| names_server(key, name))
        {
            return None;
        }
        let server = servers.iter().find(|server| names_server(key, server.name))?;
        let spelling = format!("the name as the model sees it, `{}_TOOL`", sanitized(server.name));
        Some(Diagnostic::unmatched_filter(key, &rule.at, &spelling).server(server.name))
    };
    rules.all.iter().filter(|rule| rule.hides).filter_map(unmatched).collect()
}

/// Whether a rule's key starts with a server's name, in any case and any harness's spelling.
fn names_server(key: &str, server: &str) -> bool {
    let (key, server) = (sanitized(key).to_lowercase(), sanitized(server).to_lowercase());
    let spellings = ["", "mcp__", "mcp_"].iter().filter_map(|prefix| key.strip_prefix(prefix));
    let mut rests = spellings.filter_map(|spelling| spelling.strip_prefix(&server));
    rests.any(|rest| rest.is_empty() || rest.starts_with('_'))
}
