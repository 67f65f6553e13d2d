//! The layout of a `name` report.

use super::report::{Known, Name};
use crate::base::prose::counted;
use crate::base::redact::safe;
use crate::judge::names::Kind;
use crate::render::doc::{Doc, Item, Tone};
use crate::render::{Detail, Report};

impl Report for Name {
    fn view(&self, _: Detail) -> Doc {
        let mut doc = Doc::default();
        let name = self.name.cut(100);
        if self.clear {
            let verdict = safe!(
                "`{}` is well formed, and unlike every well-known name that toolscore has.",
                name
            );
            doc.paragraph(Tone::Good.of(verdict).then(" No registry was asked."));
            return doc;
        }
        doc.paragraph(Tone::Strong.of(safe!("`{}` could mislead.", name)));
        let bad_form = ": it is neither `kebab-case` nor `@vendor/kebab-case`.";
        let form = (!self.well_formed).then(|| Item::new(Tone::Warning.of("form").then(bad_form)));
        doc.list(self.collisions.iter().chain(&self.near_misses).map(item).chain(form));
        if !self.collisions.is_empty() || !self.near_misses.is_empty() {
            doc.paragraph("Unless that name is yours, publish under your own scope: `@you/name`.");
        }
        doc
    }
}

fn item(known: &Known) -> Item {
    let kind = match known.kind {
        Kind::Brand => "brand",
        Kind::Server => "server",
    };
    let (label, relation) = match known.distance {
        0 => (Tone::Bad.of("collision"), "reads as".into()),
        edits => (Tone::Warning.of("near miss"), safe!("is {} from", counted(edits, "edit"))),
    };
    Item::new(label.then(safe!(": it {} the {} `{}`.", relation, kind, known.name)))
}
