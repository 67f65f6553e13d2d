//! The fixes that were written, or could be, alike in every command.

use super::doc::{Doc, Item, Tone};
use crate::base::place::Folders;
use crate::base::prose::counted;
use crate::base::redact::{Safe, safe};
use crate::report::fixes::{FixMode, FixRow, Fixes};

/// What `--fix` would do, for a report that was not asked for it.
pub fn hint(fixes: Option<&Fixes>) -> Option<Safe> {
    let fixes = fixes.filter(|fixes| fixes.mode == FixMode::Counted && !fixes.fixed.is_empty())?;
    Some(safe!("`--fix` would mend {}; `--diff` shows how.", counted(fixes.fixed.len(), "finding")))
}

/// Every fix, for `--fix` and `--diff`.
pub fn section(fixes: Option<&Fixes>, folders: &Folders) -> Doc {
    let mut doc = Doc::default();
    let Some(fixes) = fixes.filter(|fixes| fixes.mode != FixMode::Counted) else { return doc };
    let head = |row: &FixRow| {
        let place = row.finding.path.as_ref().map(|path| folders.line(path, row.finding.line));
        Tone::Strong
            .of(place.unwrap_or_default())
            .then(Tone::Muted.of(safe!(" {}", row.finding.rule)))
    };
    let (verb, ending) = match fixes.mode {
        _ if fixes.fixed.is_empty() => {
            ("", "No file was changed: no finding has a fix that can be written.")
        }
        FixMode::Written => ("Fixed", "`toolscore undo` takes this back."),
        FixMode::Counted | FixMode::Shown => ("`--fix` would mend", "No file was changed."),
    };
    let edits = fixes.fixed.iter().map(|row| Item::new(head(row)).details(&row.edits));
    doc.section(safe!("{} {}", verb, counted(fixes.fixed.len(), "finding")), edits);
    let causes = fixes.refused.iter().map(|row| {
        Item::new(head(row))
            .details(row.cause.iter().map(|cause| safe!("{}.", cause.capitalized())))
    });
    doc.section("Left as it is", causes);
    doc.note([Some(ending.into())]);
    doc
}
