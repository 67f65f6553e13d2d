//! `toolscore.toml`: severities, ignores, gates, budgets, and allowed or denied servers.
//!
//! A policy only ever sees masked findings, and has no say in what is launched.

mod file;
mod finding;
mod gates;
mod verdict;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use globset::GlobMatcher;
use harnesses::document::Location;

pub use finding::Finding;
pub use gates::{Gates, Measures, Spend, findings_gate};
pub use verdict::{Gate, GateKind, Outcome, Verdict};

use super::rules::policy::{ServerLists, unused_ignore};
use crate::base::debug;
use crate::base::redact::{Mask, Safe, safe};
use crate::judge::rule::{Rule, Severity};

#[derive(Default)]
pub struct Policy {
    pub path: Option<PathBuf>,
    pub gates: Gates,
    pub servers: ServerLists,
    severities: HashMap<&'static str, Severity>,
    ignores: Vec<Ignore>,
}

struct Ignore {
    at: Location,
    rule: &'static Rule,
    harness: Option<&'static str>,
    server: Option<GlobMatcher>,
    tool: Option<GlobMatcher>,
    path: Option<GlobMatcher>,
}

/// What a run looked at. An ignore counts as unused only if its findings could have come up.
pub struct Coverage<'a> {
    /// The rules that ran over everything; none for a run over some files or servers.
    pub rules: Vec<&'static Rule>,
    /// Where the findings' relative paths start.
    pub folder: &'a Path,
}

impl Policy {
    /// Applies severities and ignores, then the gates.
    pub fn judge(
        &self,
        findings: &[crate::judge::rule::Finding],
        coverage: &Coverage,
        measures: &Measures,
        mask: &Mask,
    ) -> Verdict {
        let has_patches = findings.iter().any(|finding| !finding.fix.patches.is_empty());
        let mut findings = Finding::all(findings, mask);
        let mut used = vec![false; self.ignores.len()];
        let before = findings.len();
        findings.retain(|finding| {
            let mut kept = true;
            for index in self.ignores_for(finding, coverage.folder) {
                (used[index], kept) = (true, false);
            }
            kept
        });
        let ignored = before - findings.len();
        Finding::merge_shared(&mut findings);
        let idle = self.ignores.iter().zip(used).filter(|(ignore, used)| {
            !used && coverage.rules.iter().any(|rule| rule.id == ignore.rule.id)
        });
        let unused: Vec<_> =
            idle.map(|(ignore, _)| unused_ignore::finding(ignore.rule, &ignore.at)).collect();
        findings.extend(Finding::all(&unused, mask));
        for finding in &mut findings {
            finding.severity = self.severity(finding);
        }
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let file = self.path.as_ref().map(|path| mask.path(path));
        debug::log(|| {
            safe!(
                "policy {}: {} findings kept, {} ignored",
                file.clone().unwrap_or("none".into()),
                findings.len(),
                ignored
            )
        });
        let gates = self.gates.judge(&findings, measures);
        Verdict { findings, ignored, policy: file, gates, has_patches }
    }

    pub fn severity(&self, finding: &Finding) -> Severity {
        self.severities.get(finding.rule.as_str()).copied().unwrap_or(finding.severity)
    }

    /// The indexes of the ignores that cover a finding, whose relative path starts at `folder`.
    pub fn ignores_for(&self, finding: &Finding, folder: &Path) -> impl Iterator<Item = usize> {
        let fits = |glob: &Option<GlobMatcher>, text: &Option<Safe>| {
            glob.as_ref()
                .is_none_or(|glob| text.as_ref().is_some_and(|text| glob.is_match(text.as_str())))
        };
        let path_fits = move |glob: &GlobMatcher| {
            let base = self
                .path
                .as_deref()
                .and_then(|file| folder.join(file).parent().map(Path::to_owned));
            finding.path.as_ref().map(|path| folder.join(path.as_str())).is_some_and(|path| {
                let mut bases = base.as_deref().into_iter().chain([folder]);
                glob.is_match(&path)
                    || bases.any(|base| {
                        path.strip_prefix(base).is_ok_and(|relative| glob.is_match(relative))
                    })
            })
        };
        let covers = move |ignore: &Ignore| {
            ignore.rule.id == finding.rule.as_str()
                && ignore.harness.is_none_or(|id| {
                    finding.harness.as_ref().is_some_and(|harness| harness.as_str() == id)
                })
                && fits(&ignore.server, &finding.server)
                && fits(&ignore.tool, &finding.tool)
                && ignore.path.as_ref().is_none_or(path_fits)
        };
        self.ignores
            .iter()
            .enumerate()
            .filter(move |(_, ignore)| covers(ignore))
            .map(|(index, _)| index)
    }
}
