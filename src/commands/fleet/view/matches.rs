//! The answer to `--server`: who has it.

use indexmap::IndexSet;

use super::{Layout, harness, short, version};
use crate::base::place::Folders;
use crate::base::prose::is_safe_to_paste;
use crate::base::redact::{Safe, safe};
use crate::commands::fleet::report::{Fleet, Match};
use crate::render::doc::{Column, Item, Line, Tone};

impl Layout<'_> {
    /// Shows a row for each machine, user, harness and version. In full detail, it lists every entry
    /// with its file instead.
    pub(super) fn matches(&mut self) {
        let fleet = self.fleet;
        if self.detail.is_all() {
            return self.doc.section("Who has it", fleet.matches.iter().map(detailed_item));
        }
        let cells = |entry: &Match| {
            let who = [&entry.report.machine, &entry.report.user].map(short);
            who.into_iter().chain([
                harness(&entry.harness),
                short(&entry.name),
                release(entry),
                state(entry),
            ])
        };
        let rows: IndexSet<Vec<Safe>> =
            fleet.matches.iter().map(|entry| cells(entry).collect()).collect();
        let rows = Vec::from_iter(rows);
        let shown = self.section("Who has it", &rows, 40).iter();
        let columns = ["Machine", "User", "Harness", "Name", "Version", "State"].map(Column::text);
        self.doc.table(columns.into(), shown.map(|row| row.iter().map(Line::from).collect()));
    }

    pub(super) fn related(&mut self) {
        let Fleet { related, matches, .. } = self.fleet;
        if related.is_empty() {
            return;
        }
        let flags =
            related.iter().take(3).map(|identity| match is_safe_to_paste(identity.as_str()) {
                true => safe!("`--server '{}'`", identity),
                false => safe!("a pattern for {}", short(identity)),
            });
        let lead = if matches.is_empty() { "Try" } else { "For its other names and versions, try" };
        self.doc.paragraph(safe!("{} {}.", lead, Safe::join(flags, " or ")));
    }
}

fn detailed_item(entry: &Match) -> Item {
    let (user, name) = (short(&entry.report.user), short(&entry.name));
    let head = safe!(" ({}): `{}` in {} is {}", user, name, harness(&entry.harness), state(entry));
    let file = Folders::default().line(&entry.config_path.cut(200), entry.line);
    Item::new(Tone::Strong.of(short(&entry.report.machine)).then(head))
        .detail(safe!("{}, {}", short(&entry.identity), release(entry)))
        .detail(Tone::Muted.of(safe!("{}, for {}", file, entry.report.project.cut(200))))
}

fn state(entry: &Match) -> Safe {
    safe!("{}{}", entry.state.word(), if entry.stale { ", stale" } else { "" })
}

fn release(entry: &Match) -> Safe {
    match &entry.version {
        _ if entry.pinned => version(&entry.version),
        Some(_) => safe!("unpinned, says {}", version(&entry.version)),
        None => "unpinned".into(),
    }
}
