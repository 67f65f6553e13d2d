//! The layout of a `check` report. A clean run is one line.

use super::findings;
use crate::error::Exit;
use crate::place::Folders;
use crate::prose::counted;
use crate::redact::{Safe, safe};
use crate::render::doc::{Doc, Line, Tone};
use crate::render::{Format, Report, Sarif};
use crate::report::check::Check;

/// How many findings fit on a screen.
const FIRST_FINDINGS: usize = 10;

impl Report for Check {
    const FORMATS: &[Format] = Format::WITH_FINDINGS;

    fn view(&self, verbose: bool) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(self.headline());
        let all = &self.verdict.findings;
        let shown = if verbose { all.len() } else { all.len().min(FIRST_FINDINGS) };
        doc.list(all[..shown].iter().map(|it| findings::item(it, 0, &Folders::default())));
        if shown < all.len() {
            let rest = counted(all.len() - shown, "more finding");
            doc.paragraph(Tone::Muted.of(safe!("`--verbose` shows {}.", rest)));
        }
        doc
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        Some(Sarif {
            verdict: &self.verdict,
            project: self.project.clone(),
            subfolder: self.subfolder.clone(),
        })
    }
}

impl Check {
    fn headline(&self) -> Line {
        let outcome = match self.verdict.exit() {
            Exit::Done => Tone::Good.of("Passed"),
            Exit::Unjudged => Tone::Warning.of("Not judged"),
            Exit::GateFailed | Exit::BadInput => Tone::Bad.of("Failed"),
        };
        let all = &self.verdict.findings;
        let files = counted(self.files.len(), "file");
        let summary = if !all.is_empty() {
            safe!("{} ({}) in {}", counted(all.len(), "finding"), findings::tally(all), files)
        } else if self.files.is_empty() {
            "there is no MCP config file to check".into()
        } else {
            let servers = self.files.iter().map(|file| file.servers).sum();
            safe!("no findings in {} with {}", files, counted(servers, "server"))
        };
        let sentences = [safe!("{}.", summary)].into_iter().chain(findings::ignored(&self.verdict));
        outcome.then(": ").then(Safe::join(sentences, " "))
    }
}
