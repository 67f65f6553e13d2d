//! The layout of a `usage` report.

use indexmap::IndexMap;

use super::report::{HarnessUse, ServerUse, UsageReport};
use crate::audit::usage::Tally;
use crate::base::group::grouped;
use crate::base::prose::{ago, counted, estimate, harness_name, known, listed, number};
use crate::base::redact::{Safe, safe};
use crate::render::common::{bar, see_the_rest, tokens_caption};
use crate::render::doc::{BLANK_CELL, Column, Doc, Item, Line, Tone};
use crate::render::{Detail, Report};

const SERVERS: usize = 12;
const TOOLS: usize = 8;
const STEPS: usize = 5;

impl Report for UsageReport {
    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        let mut unknown: IndexMap<&Safe, Vec<Safe>> = IndexMap::new();
        for (id, harness) in &self.harnesses {
            let servers: Vec<&ServerUse> =
                self.servers.iter().filter(|server| server.harness == *id).collect();
            match &harness.unknown {
                Some(_)
                    if servers.is_empty()
                        && harness.unreadable.is_empty()
                        && self.harnesses.len() > 1 => {}
                Some(reason) => unknown.entry(reason).or_default().push(harness.name.clone()),
                None => self.harness(&mut doc, harness, &servers, detail),
            }
        }
        self.tools(&mut doc, detail);
        let steps = detail.first(STEPS, &self.advice).iter().map(|advice| {
            Item::new(safe!("{}.", advice.message)).detail(Tone::Strong.of(&advice.fix))
        });
        doc.steps("Do next", steps.collect());
        let files = self.harnesses.values().flat_map(|harness| &harness.unreadable);
        let files = files
            .map(|file| Item::new(safe!("{}: {}.", self.folders.short(&file.path), file.cause)));
        doc.section("Not read", detail.items(3, files));
        let unknown = unknown.iter().map(|(reason, names)| {
            Some(safe!("Use is unknown for {}: {}.", listed(names), reason))
        });
        doc.note(
            unknown
                .chain(self.notes())
                .chain([see_the_rest(detail).filter(|_| !self.calls.is_empty())]),
        );
        doc
    }
}

impl UsageReport {
    fn harness(&self, doc: &mut Doc, harness: &HarnessUse, servers: &[&ServerUse], detail: Detail) {
        doc.heading(safe!("{}: {}", harness.name, harness.basis()));
        let has_lists = servers.iter().any(|server| server.tools.is_some());
        let most = servers.iter().filter_map(|server| server.calls()).max().unwrap_or(0);
        let mut columns = vec![
            Column::text("Server"),
            Column::number("Calls"),
            Column::text(""),
            Column::number("Errors"),
            Column::text("Last used"),
        ];
        columns
            .extend(["Tools used", "Tokens"].map(Column::number).into_iter().filter(|_| has_lists));
        let row = |server: &&ServerUse| {
            let mark = if server.configured { "" } else { " *" };
            let mut cells = vec![safe!("{}{}", server.server.cut(22), mark).into()];
            cells.extend(self.use_cells(server.counts.as_ref().map(|counts| counts.tally), most));
            let used = server.tools.zip(server.uncalled_tools.as_ref());
            let used = used.map(|(all, uncalled)| {
                safe!("{} of {}", number(all - uncalled.len()), number(all))
            });
            cells.extend(
                [used.unwrap_or("?".into()), estimate(server.tokens)]
                    .map(Line::from)
                    .into_iter()
                    .filter(|_| has_lists),
            );
            cells
        };
        let shown = detail.first(SERVERS, servers);
        let unknown = grouped(
            shown
                .iter()
                .filter_map(|server| Some((server.unknown.as_ref()?, server.server.cut(22)))),
        );
        let unknown = unknown.iter().map(|(reason, names)| safe!("{}: {}.", listed(names), reason));
        let caption = [
            servers.is_empty().then(|| "It has no MCP server.".into()),
            shown
                .iter()
                .any(|server| !server.configured)
                .then(|| "* In no config: a connector, or since removed.".into()),
            (servers.len() > shown.len()).then(|| {
                safe!("{} not shown.", counted(servers.len() - shown.len(), "more server"))
            }),
        ];
        match servers.is_empty() {
            true => doc.note(caption),
            false => doc.captioned_table(
                columns,
                shown.iter().map(row),
                caption.into_iter().chain(unknown.map(Some)),
            ),
        }
    }

    /// The calls, their bar, the errors and the last use.
    fn use_cells(&self, tally: Option<Tally>, most: usize) -> [Line; 4] {
        let Some(tally) = tally else {
            return ["?", "", "?", "unknown"].map(|text| Tone::Muted.of(text));
        };
        let last_used = tally.last_used.map(|then| ago(then, self.generated_at).into());
        [
            number(tally.calls).into(),
            Tone::Good.of(bar(tally.calls, most, 8)),
            known(tally.known_errors()).into(),
            last_used.unwrap_or(Tone::Warning.of("never")),
        ]
    }

    fn tools(&self, doc: &mut Doc, detail: Detail) {
        let tools = Vec::from_iter(self.by_tool());
        let Some(most) =
            tools.first().map(|(_, tally)| tally.calls).filter(|_| detail != Detail::LEAST)
        else {
            return;
        };
        doc.heading(if detail.is_all() { "Tools" } else { "Most called tools" });
        let row = |((harness, server, tool), tally): &((&Safe, &Safe, &Safe), Tally)| {
            let [calls, bar, errors, last_used] = self.use_cells(Some(*tally), most);
            let largest = tally.largest_result_bytes.map_or(BLANK_CELL.into(), size);
            let name = safe!("{}/{}", server, tool).cut(if detail.is_all() { 200 } else { 32 });
            let mut cells =
                vec![name.into(), harness_name(harness).into(), calls, bar, errors, largest.into()];
            cells.extend(
                [number(tally.denied).into(), last_used].into_iter().filter(|_| detail.is_all()),
            );
            cells
        };
        let mut columns = vec![
            Column::text("Tool"),
            Column::text("Harness"),
            Column::number("Calls"),
            Column::text(""),
            Column::number("Errors"),
            Column::number("Largest"),
        ];
        columns.extend(
            [Column::number("Denied"), Column::text("Last used")]
                .into_iter()
                .filter(|_| detail.is_all()),
        );
        doc.table(columns, detail.first(TOOLS, &tools).iter().map(row));
        let uncalled = self.servers.iter().filter(|_| detail.is_all()).filter_map(|server| {
            let tools = server.uncalled_tools.as_ref().filter(|tools| !tools.is_empty())?;
            Some(Item::new(safe!(
                "{} in {}: {}",
                server.server,
                harness_name(&server.harness),
                Safe::join(tools, ", ")
            )))
        });
        doc.section("Tools never called", uncalled);
    }

    fn notes(&self) -> [Option<Safe>; 4] {
        let known = || self.harnesses.values().filter(|harness| harness.unknown.is_none());
        let passed_over: usize = self.harnesses.values().map(|harness| harness.passed_over).sum();
        let has_lists = self.servers.iter().any(|server| server.tools.is_some());
        let remembered_at = known()
            .filter_map(|harness| harness.remembered_at.as_ref()?.as_str().parse().ok())
            .min();
        let is_thin = |id: &Safe| self.harnesses[id].few_records;
        [
            self.unused.iter().any(|unused| is_thin(&unused.harness)).then(|| FEW_RECORDS.into()),
            (passed_over > 0).then(|| {
                safe!(
                    "Passed over as damaged, too long or unknown: {}.",
                    counted(passed_over, "record")
                )
            }),
            has_lists.then(|| tokens_caption(remembered_at, self.generated_at)),
            (!has_lists && !self.calls.is_empty())
                .then(|| "`--launch` adds the tools never called, and their cost.".into()),
        ]
    }
}

pub const FEW_RECORDS: &str =
    "These are few records, so a server may just not have been needed yet.";

impl HarnessUse {
    /// "12 conversations over 30 days".
    pub fn basis(&self) -> Safe {
        let (sessions, days) = (self.sessions.unwrap_or(0), self.days.unwrap_or(0));
        safe!("{} over {}", counted(sessions, "conversation"), counted(days, "day"))
    }
}

fn size(bytes: usize) -> Safe {
    if bytes < 1000 { safe!("{} B", bytes) } else { safe!("{} kB", number(bytes / 1000)) }
}
