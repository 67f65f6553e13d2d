//! Tells from a file's own keys which major version it was written for.

use std::path::Path;

use super::definition;
use crate::document::{self, Allowance, Diagnostic, Node};
use crate::host::Host;
use crate::model::entry::Scope;
use crate::supported::opencode::templates::{self, Templates};

/// Whether the file is to be judged by the rules of version 2.
pub fn is_meant_for(host: &Host, file: &Path) -> bool {
    let Some(Ok(bytes)) = host.read(file) else { return false };
    if Diagnostic::unless_small(file, &bytes).is_some() {
        return false;
    }
    let text = document::text_of(&bytes);
    let (spans, allowance) = (templates::spans(&text), Allowance::default());
    is_native(&Templates::default().parse_as_written(file, &text, &spans, &allowance).root)
}

/// Whether a config has something that only version 2 accepts, or has all its servers where
/// version 2 puts them. Version 1 reads those too, so a file that mixes both places may be its.
pub fn is_native(root: &Node) -> bool {
    let is_list = |node: Option<&Node>| node.is_some_and(|node| node.as_list().is_some());
    let is_number = |node: Option<&Node>| node.is_some_and(|node| node.as_number().is_some());
    let (native, flat): (Vec<_>, Vec<_>) =
        definition::all_in(root, Scope::Project).into_iter().partition(|found| found.is_native);
    is_list(root.get("permissions"))
        || is_list(root.get("policies"))
        || root.members_of("agents").any(|(_, agent)| is_list(agent.get("permissions")))
        || is_number(definition::setting(root, "timeout"))
        || native.iter().any(|found| is_number(found.node.get("timeout")))
        || flat.is_empty() && definition::setting(root, "servers").is_some()
}
