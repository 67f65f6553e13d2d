//! The table by harness, and the servers by cost.

use indexmap::IndexSet;

use crate::base::prose::{estimate, harness_name, known, number};
use crate::base::redact::{Safe, safe};
use crate::judge::grade::Grade;
use crate::render::common::bar;
use crate::render::doc::{Column, Doc, Line, Tone};
use crate::report::installed::{HarnessRow, Installed, ServerRow};

const BAR_WIDTH: usize = 12;

pub fn harnesses(doc: &mut Doc, report: &Installed) {
    let mut columns = vec![Column::text("Harness"), Column::number("Servers")];
    if report.request.launch {
        columns.extend(["Tools", "In every request", "If all loaded"].map(Column::number));
        columns.push(Column::text("Counted for"));
    }
    columns.push(Column::text("Checked against"));
    let row = |row: &HarnessRow| {
        let mut cells = vec![Line::from(&row.name), servers_cell(row, report.request.launch)];
        if report.request.launch {
            cells.push(known(row.tools).into());
            cells.extend(
                [row.tokens, row.tokens_if_all_loaded].map(|tokens| estimate(tokens).into()),
            );
            cells.push(Tone::Muted.of(row.token_basis.label()));
        }
        cells.push(Tone::Muted.of(row.checked_against.clone().unwrap_or("documents only".into())));
        cells
    };
    doc.table(columns, report.harnesses.values().map(row));
}

fn servers_cell(row: &HarnessRow, launched: bool) -> Line {
    let maybe_more = if row.unknown > 0 { "+?" } else { "" };
    match row.servers {
        _ if row.refuses_to_start => Tone::Bad.of("won't start"),
        Some(all) if launched && row.missing > 0 => {
            let listed = number(all - row.missing);
            Tone::Warning.of(safe!("{} of {}{}", listed, number(all), maybe_more))
        }
        Some(all) => safe!("{}{}", number(all), maybe_more).into(),
        None => known(None).into(),
    }
}

pub fn servers(doc: &mut Doc, report: &Installed) {
    let listed: Vec<&ServerRow> =
        report.servers.iter().filter(|server| server.tools.is_some()).collect();
    let Some(most) = listed.iter().filter_map(|server| server.tokens_if_all_loaded).max() else {
        return;
    };
    doc.heading("Servers by cost, with all tools loaded");
    let columns = vec![
        Column::text("Server"),
        Column::number("Tools"),
        Column::number("Tokens"),
        Column::text(""),
        Column::text("Grade"),
        Column::text("Loads in"),
    ];
    let row = |server: &&ServerRow| {
        vec![
            server.name.cut(28).into(),
            known(server.tools).into(),
            estimate(server.tokens_if_all_loaded).into(),
            bar(server.tokens_if_all_loaded.unwrap_or_default(), most, BAR_WIDTH).into(),
            server.grade.map_or("none", Grade::letter).into(),
            Tone::Muted.of(loaded_by(server)),
        ]
    };
    doc.table(columns, listed.iter().map(row));
}

fn loaded_by(server: &ServerRow) -> Safe {
    let loading = server.configured_in.iter().filter(|entry| entry.tools.is_some());
    let harnesses: IndexSet<Safe> = loading.map(|entry| harness_name(&entry.harness)).collect();
    Safe::join(harnesses, ", ")
}
