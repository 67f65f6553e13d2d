//! The chart of tokens by harness and server.

use std::collections::BTreeMap;

use crate::base::prose::counted;
use crate::base::prose::estimate;
use crate::base::redact::{Safe, safe};
use crate::render::doc::{Line, Tone};
use crate::render::page::{Bar, BarGroup, Chart, Page, Part};
use crate::report::installed::{EntryRow, HarnessRow, Installed, ServerRow};

const NAME_CHARACTERS: usize = 40;

pub fn section(page: &mut Page, report: &Installed) {
    page.heading("Tokens");
    let listed: Vec<&ServerRow> =
        report.servers.iter().filter(|server| server.tools.is_some()).collect();
    if listed.is_empty() {
        return page.paragraph(match report.request.launch {
            true => "No server was listed, so no cost is known.",
            false => {
                "Tools and their cost are unknown until the servers are launched: add `--launch`."
            }
        });
    }
    page.paragraph(
        Tone::Muted.of(
            "A harness that defers tools pays for a definition only once the model asks for it. \
         All figures are estimates for the harness's model.",
        ),
    );
    let rows =
        report.harnesses.iter().filter(|(_, row)| row.servers != Some(0) || row.refuses_to_start);
    let groups: Vec<BarGroup> = rows.map(|(id, row)| group(id, row, &listed)).collect();
    let bars = groups.iter().flat_map(|group| &group.bars);
    let mut parts = bars.flat_map(|bar| bar.parts.iter().flatten());
    let overhead = parts.any(|(series, _)| *series == listed.len());
    let names = listed.iter().map(|server| server.name.cut(NAME_CHARACTERS));
    let series = names.chain(overhead.then(|| "the harness's own text".into())).collect();
    page.blocks.push(Part::Chart(Chart { series, groups }));
}

/// One of a harness's counts, which is a lower bound if it leaves servers out.
pub fn figure(row: &HarnessRow, count: Option<usize>, format: fn(usize) -> Safe) -> Safe {
    match count.map(format) {
        Some(count) if row.is_partial() => safe!("≥ {}", count),
        Some(count) => count,
        None => "unknown".into(),
    }
}

fn group(id: &Safe, row: &HarnessRow, listed: &[&ServerRow]) -> BarGroup {
    let bar = |label: &'static str, total: Option<usize>, cost: fn(&EntryRow) -> Option<usize>| {
        let mut parts: BTreeMap<usize, usize> = BTreeMap::new();
        for (series, server) in listed.iter().enumerate() {
            for entry in server.configured_in.iter().filter(|entry| entry.harness == *id) {
                *parts.entry(series).or_default() += cost(entry).unwrap_or(0);
            }
        }
        let overhead = total.unwrap_or(0).saturating_sub(parts.values().sum());
        parts.extend((overhead > 0).then_some((listed.len(), overhead)));
        let parts = total.map(|_| parts.into_iter().collect());
        Bar { label: label.into(), total: figure(row, total, estimate), parts }
    };
    BarGroup {
        label: row.name.clone(),
        note: note(row),
        bars: vec![
            bar("In every request", row.tokens, |entry| entry.tokens),
            bar("If all loaded", row.tokens_if_all_loaded, |entry| entry.tokens_if_all_loaded),
        ],
    }
}

fn note(row: &HarnessRow) -> Line {
    if row.refuses_to_start {
        return Tone::Bad.of("refuses to start");
    }
    let tools = row.tools.map(|count| {
        Tone::Muted.of(safe!("{}, counted for {}", counted(count, "tool"), row.token_basis.label()))
    });
    let gap = match (row.missing, row.unknown) {
        (0, 0) => None,
        (0, _) => Some("not all could be read".into()),
        (missing, _) => Some(safe!("{} not listed", counted(missing, "server"))),
    };
    let gap = gap.map(|text| Tone::Warning.of(text));
    tools.unwrap_or_default().then(" ").then(gap.unwrap_or_default())
}
