//! The layout of a report on many projects or users.

use super::report::{Survey, SurveyServer};
use crate::base::place::Folders;
use crate::base::prose::{harness_name, number, some_of};
use crate::base::redact::Safe;
use crate::judge::policy::Gate;
use crate::render::common::see_the_rest;
use crate::render::doc::{Column, Doc, Line, Tone};
use crate::render::{Detail, Format, Report, Sarif, findings};
use crate::report::installed::Installed;
use crate::report::rows;

impl Report for Survey {
    const FORMATS: &[Format] = Installed::FORMATS;

    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        let first_few = |names: Vec<Safe>| some_of(&names, detail.limit(2));
        let row = |server: &SurveyServer| -> Vec<Line> {
            vec![
                server.name.cut(40).into(),
                Tone::Muted.of(server.identity.clone().unwrap_or_default()),
                number(server.projects.len()).into(),
                first_few(server.harnesses.iter().map(harness_name).collect()).into(),
                first_few(server.users.iter().cloned().collect()).into(),
            ]
        };
        let [server, identity, harnesses, users] =
            ["Server", "Runs", "Loads in", "Users"].map(Column::text);
        let columns = vec![server, identity, Column::number("Projects"), harnesses, users];
        doc.table(columns, detail.first(20, &self.servers).iter().map(row));
        findings::section(&mut doc, &self.verdict.findings, &Folders::default(), detail);
        doc.note([
            Some("Nothing was started, so no tool was checked.".into()),
            findings::ignored(self.verdict.ignored),
            see_the_rest(detail),
            Some("`--project DIR` audits one project.".into()),
        ]);
        findings::gates(&mut doc, self.gates());
        doc
    }

    fn rows(&self) -> Option<Vec<rows::Row>> {
        Some(self.reports.iter().flat_map(rows::of_installed).collect())
    }

    fn sarif(&self) -> Option<Sarif<'_>> {
        Some(Sarif { verdict: &self.verdict, project: Safe::default(), subfolder: Safe::default() })
    }

    fn gates(&self) -> &[Gate] {
        &self.verdict.gates
    }
}
