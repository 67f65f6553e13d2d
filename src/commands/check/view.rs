//! The layout of a `check` report. A clean run is one line.

use super::report::Check;
use crate::audit::files::Extent;
use crate::base::error::Exit;
use crate::base::place::Folders;
use crate::base::prose::counted;
use crate::base::redact::{Safe, safe};
use crate::judge::policy::{Finding, Gate};
use crate::judge::rule::Severity;
use crate::render::common::see_the_rest;
use crate::render::doc::{Doc, Line, Tone};
use crate::render::{Detail, Format, Report, Sarif, findings, fixes};

impl Report for Check {
    const FORMATS: &[Format] = Format::WITH_FINDINGS;

    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(self.headline());
        let all = &self.verdict.findings;
        // Minor findings are grouped by rule, so that they do not bury those that fail a commit.
        let is_minor = |finding: &Finding| finding.severity <= Severity::Low && !detail.is_all();
        let (major, minor) = all.split_at(all.partition_point(|finding| !is_minor(finding)));
        let item = |finding, alike| findings::item(finding, alike, &Folders::default());
        let mut items: Vec<_> = major.iter().map(|finding| item(finding, 0)).collect();
        items.extend(Finding::ranked(minor).iter().map(|group| item(group[0], group.len() - 1)));
        let is_cut = all.len() > items.len().min(detail.limit(10));
        doc.list(detail.items(10, items));
        doc.note([fixes::hint(self.fixes.as_ref()), see_the_rest(detail).filter(|_| is_cut)]);
        doc
    }

    fn appendix(&self) -> Doc {
        fixes::section(self.fixes.as_ref(), &Folders::default())
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        Some(Sarif {
            verdict: &self.verdict,
            project: self.project.clone(),
            subfolder: self.subfolder.clone(),
        })
    }

    fn gates(&self) -> &[Gate] {
        &self.verdict.gates
    }
}

impl Check {
    fn headline(&self) -> Line {
        if self.files.is_empty() && self.verdict.findings.is_empty() {
            return Line::from("Nothing to check: ").then(match self.extent {
                Extent::Project => "this project has no MCP config file.",
                Extent::Staged => "no MCP config file is staged.",
                Extent::Chosen => "no MCP config file is among those chosen.",
            });
        }
        let outcome = match self.exit() {
            Exit::Done => Tone::Good.of("Passed"),
            Exit::Unjudged => Tone::Warning.of("Not judged"),
            Exit::GateFailed | Exit::BadInput => Tone::Bad.of("Failed"),
        };
        let all = &self.verdict.findings;
        let files = counted(self.files.len(), "file");
        let summary = if !all.is_empty() {
            safe!("{} ({}) in {}", counted(all.len(), "finding"), findings::tally(all), files)
        } else {
            let servers = self.files.iter().map(|file| file.servers).sum();
            safe!("no findings in {} with {}", files, counted(servers, "server"))
        };
        let sentences =
            [safe!("{}.", summary)].into_iter().chain(findings::ignored(self.verdict.ignored));
        outcome.then(": ").then(Safe::join(sentences, " "))
    }
}
