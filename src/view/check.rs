//! The layout of a `check` report. A clean run is one line.

use super::{findings, see_the_rest};
use crate::error::Exit;
use crate::place::Folders;
use crate::policy::Gate;
use crate::prose::counted;
use crate::redact::{Safe, safe};
use crate::render::doc::{Doc, Line, Tone};
use crate::render::{Format, Report, Room, Sarif};
use crate::report::check::Check;

impl Report for Check {
    const FORMATS: &[Format] = Format::WITH_FINDINGS;

    fn view(&self, room: Room) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(self.headline());
        let all = &self.verdict.findings;
        doc.list(room.items(10, all.iter().map(|it| findings::item(it, 0, &Folders::default()))));
        doc.note([see_the_rest(room).filter(|_| all.len() > room.limit(10))]);
        doc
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
        let outcome = match self.exit() {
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
        let sentences =
            [safe!("{}.", summary)].into_iter().chain(findings::ignored(self.verdict.ignored));
        outcome.then(": ").then(Safe::join(sentences, " "))
    }
}
