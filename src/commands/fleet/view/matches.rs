//! The answer to `--server`: who has it.

use indexmap::IndexSet;

use super::{Layout, harness, short, version};
use crate::base::place::Folders;
use crate::base::prose::is_safe_to_paste;
use crate::base::redact::{Safe, safe};
use crate::commands::fleet::report::Match;
use crate::render::doc::{Column, Item, Line, Tone};

impl Layout<'_> {
    /// One row for each machine, user, harness and version; with room for all, each entry's file.
    pub(super) fn matches(&mut self) {
        let fleet = self.fleet;
        if self.detail.is_all() {
            return self.doc.section("Who has it", fleet.matches.iter().map(in_full));
        }
        let row = |it: &Match| {
            let who = [&it.report.machine, &it.report.user].map(short);
            who.into_iter().chain([harness(&it.harness), short(&it.name), release(it), state(it)])
        };
        let rows: IndexSet<Vec<Safe>> = fleet.matches.iter().map(|it| row(it).collect()).collect();
        let rows = Vec::from_iter(rows);
        let shown = self.section("Who has it", &rows, 40).iter();
        let columns = ["Machine", "User", "Harness", "Name", "Version", "State"].map(Column::text);
        self.doc.table(columns.into(), shown.map(|row| row.iter().map(Line::from).collect()));
    }

    pub(super) fn related(&mut self) {
        let related =
            self.fleet.related.iter().take(3).map(|it| match is_safe_to_paste(it.as_str()) {
                true => safe!("`--server '{}'`", it),
                false => safe!("a pattern for {}", short(it)),
            });
        let lead = if self.fleet.matches.is_empty() {
            "Try"
        } else {
            "For its other names and versions, try"
        };
        if !self.fleet.related.is_empty() {
            self.doc.paragraph(safe!("{} {}.", lead, Safe::join(related, " or ")));
        }
    }
}

fn in_full(it: &Match) -> Item {
    let (user, name) = (short(&it.report.user), short(&it.name));
    let head = safe!(" ({}): `{}` in {} is {}", user, name, harness(&it.harness), state(it));
    let file = Folders::default().line(&it.config_path.cut(200), it.line);
    Item::new(Tone::Strong.of(short(&it.report.machine)).then(head))
        .detail(safe!("{}, {}", short(&it.identity), release(it)))
        .detail(Tone::Muted.of(safe!("{}, for {}", file, it.report.project.cut(200))))
}

fn state(it: &Match) -> Safe {
    safe!("{}{}", it.state.word(), if it.stale { ", stale" } else { "" })
}

fn release(it: &Match) -> Safe {
    match &it.version {
        _ if it.pinned => version(&it.version),
        Some(_) => safe!("unpinned, says {}", version(&it.version)),
        None => "unpinned".into(),
    }
}
