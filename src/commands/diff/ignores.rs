//! `--ignore`: tools that differ on every launch.

use std::collections::HashSet;

use globset::GlobMatcher;

use super::snapshot::Snapshot;
use crate::base::redact::{Mask, Safe};

pub struct Ignores(Vec<(Safe, GlobMatcher)>);

pub struct Ignored {
    pub tools: usize,
    pub unmatched: Vec<Safe>,
}

impl Ignores {
    pub fn new(globs: Vec<GlobMatcher>, mask: &Mask) -> Self {
        Self(globs.into_iter().map(|glob| (mask.line(glob.glob().glob()), glob)).collect())
    }

    /// Takes the matching tools, and the findings on them, out of the comparison.
    pub(super) fn remove_from(&self, sides: [&mut Snapshot; 2]) -> Ignored {
        let mut tools = HashSet::new();
        for side in sides {
            for server in side.servers.values_mut() {
                let names = server.tools_by_name().into_keys();
                let name = &server.entry.name;
                server.ignored = names.filter(|tool| self.match_any(name, tool)).collect();
                tools.extend(server.ignored.iter().map(|tool| (name.clone(), tool.clone())));
            }
            // The findings of `lint` do not name their server.
            let only = side.servers.values().next().map(|server| &server.entry.name);
            side.findings.retain(|finding| {
                let about = finding.server.as_ref().or(only).zip(finding.tool.as_ref());
                about.is_none_or(|(server, tool)| !self.match_any(server, tool))
            });
        }
        let unmatched = self
            .0
            .iter()
            .filter(|(_, glob)| !tools.iter().any(|(server, tool)| is_match(glob, server, tool)));
        let unmatched = unmatched.map(|(pattern, _)| pattern.clone()).collect();
        Ignored { tools: tools.len(), unmatched }
    }

    fn match_any(&self, server: &Safe, tool: &Safe) -> bool {
        self.0.iter().any(|(_, glob)| is_match(glob, server, tool))
    }
}

fn is_match(glob: &GlobMatcher, server: &Safe, tool: &Safe) -> bool {
    glob.is_match(tool.as_str()) || glob.is_match(format!("{server}/{tool}"))
}
