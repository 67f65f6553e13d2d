//! `--ignore`, for tools whose definitions differ on every launch.

use std::collections::HashSet;

use globset::GlobMatcher;

use super::snapshot::Snapshot;
use crate::base::redact::{Mask, Safe};

pub struct Ignored {
    pub tools: usize,
    /// The patterns that match no tool.
    pub unmatched: Vec<Safe>,
}

/// Takes the matching tools, and the findings on them, out of the comparison.
pub fn apply(globs: &[GlobMatcher], sides: [&mut Snapshot; 2], mask: &Mask) -> Ignored {
    let is_ignored =
        |server: &Safe, tool: &Safe| globs.iter().any(|glob| is_match(glob, server, tool));
    let mut tools = HashSet::new();
    for side in sides {
        for server in side.servers.values_mut() {
            let name = &server.entry.name;
            let all = server.tools_by_name().into_keys();
            server.ignored = all.filter(|tool| is_ignored(name, tool)).collect();
            tools.extend(server.ignored.iter().map(|tool| (name.clone(), tool.clone())));
        }
        // The findings of `lint` do not name their server, since there is only one.
        let only = side.servers.values().next().map(|server| &server.entry.name);
        side.findings.retain(|finding| {
            let subject = finding.server.as_ref().or(only).zip(finding.tool.as_ref());
            subject.is_none_or(|(server, tool)| !is_ignored(server, tool))
        });
    }
    let is_used = |glob| tools.iter().any(|(server, tool)| is_match(glob, server, tool));
    let unmatched = globs.iter().filter(|glob| !is_used(glob));
    let unmatched = unmatched.map(|glob| mask.line(glob.glob().glob())).collect();
    Ignored { tools: tools.len(), unmatched }
}

fn is_match(glob: &GlobMatcher, server: &Safe, tool: &Safe) -> bool {
    glob.is_match(tool.as_str()) || glob.is_match(format!("{server}/{tool}"))
}
