//! The layout of a report on many projects or users.

use super::findings;
use crate::fleet::rows;
use crate::place::Folders;
use crate::prose::{number, some_of};
use crate::redact::Safe;
use crate::render::doc::{Column, Doc, Line, Tone};
use crate::render::{Format, Report, Sarif};
use crate::report::installed::Installed;
use crate::report::survey::{Spread, Survey};

const FIRST_SERVERS: usize = 20;
const FIRST_KINDS: usize = 3;

impl Report for Survey {
    const FORMATS: &[Format] = Installed::FORMATS;

    fn view(&self, verbose: bool) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        let shown = if verbose { usize::MAX } else { FIRST_SERVERS };
        let row = |server: &Spread| -> Vec<Line> {
            vec![
                server.name.cut(40).into(),
                Tone::Muted.of(server.identity.clone().unwrap_or_default()),
                number(server.projects.len()).into(),
                Safe::join(&server.harnesses, ", ").into(),
                some_of(
                    &Vec::from_iter(server.users.clone()),
                    if verbose { usize::MAX } else { 2 },
                )
                .into(),
            ]
        };
        if !self.servers.is_empty() {
            let columns = vec![
                Column::text("Server"),
                Column::text("Identity"),
                Column::number("Projects"),
                Column::text("Loaded by"),
                Column::text("Users"),
            ];
            doc.table(columns, self.servers.iter().take(shown).map(row));
        }
        findings::section(
            &mut doc,
            &self.verdict.findings,
            &Folders::default(),
            (!verbose).then_some(FIRST_KINDS),
        );
        let notes = [
            Some("Nothing was started, so no tool was checked.".into()),
            findings::ignored(&self.verdict),
            (!verbose)
                .then(|| "`--verbose` shows the rest; `--project DIR` audits one project.".into()),
        ];
        doc.paragraph(Tone::Muted.of(Safe::join(notes.into_iter().flatten(), " ")));
        findings::gates(&mut doc, &self.verdict);
        doc
    }

    fn rows(&self) -> Option<Vec<rows::Row>> {
        Some(self.reports.iter().flat_map(rows::of_installed).collect())
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        Some(Sarif { verdict: &self.verdict, project: Safe::default(), subfolder: Safe::default() })
    }
}
