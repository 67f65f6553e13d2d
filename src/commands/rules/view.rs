//! The layout of the rule reference. Verbose and as Markdown, it is `docs/rules.md`.

use super::report::{RuleRow, Rules};
use crate::base::redact::{Safe, safe};
use crate::render::doc::{Column, Doc, Line, Tone};
use crate::render::{Detail, Report, findings};

impl Report for Rules {
    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        if detail.is_all() || self.rules.len() == 1 {
            self.rules.iter().for_each(|rule| in_full(&mut doc, rule));
            return doc;
        }
        for group in self.rules.chunk_by(|a, b| a.group == b.group) {
            if detail != Detail::USUAL {
                let ids = Safe::join(group.iter().map(|rule| &rule.id), ", ");
                doc.paragraph(Tone::Strong.of(safe!("{}: ", group[0].group)).then(ids));
                continue;
            }
            let row = |rule: &RuleRow| {
                vec![(&rule.id).into(), findings::severity(rule.severity), (&rule.summary).into()]
            };
            let titles = [group[0].group.clone(), "Severity".into(), "What".into()];
            doc.table(titles.map(Column::text).into(), group.iter().map(row));
        }
        let hint = "`toolscore rules ID` explains one rule, and `--verbose` all of them.";
        doc.paragraph(Tone::Muted.of(hint));
        doc
    }
}

fn in_full(doc: &mut Doc, rule: &RuleRow) {
    doc.heading(&rule.id);
    let kind = Line::from(safe!("{} rule, ", rule.group)).then(findings::severity(rule.severity));
    doc.paragraph(kind.then(safe!(". {}", rule.what)));
    doc.paragraph(Tone::Strong.of("Why:").then(safe!(" {}", rule.why)));
    doc.code("text", &rule.example);
    doc.paragraph(Tone::Strong.of("Fix:").then(safe!(" {}", rule.fix)));
}
