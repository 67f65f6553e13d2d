//! The chart of tokens by harness and server.

use crate::base::prose::{counted, estimate};
use crate::base::redact::{Safe, safe};
use crate::commands::installed::matrix::short_name;
use crate::render::doc::{Line, Tone};
use crate::render::page::{Bar, BarGroup, Chart, Page, Part};
use crate::report::installed::matrix::{Matrix, Row};
use crate::report::installed::{HarnessRow, Installed, Spending};

pub fn section(page: &mut Page, report: &Installed, matrix: &Matrix) {
    page.heading("Tokens");
    let has_cost = |row: &&Row| row.cells.iter().any(|cell| cell.spending().is_some());
    let listed: Vec<&Row> = matrix.rows.iter().filter(has_cost).collect();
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
    let is_used = |row: &HarnessRow| row.servers != Some(0) || row.refuses_to_start;
    let columns = (0..matrix.columns.len()).filter(|at| is_used(matrix.columns[*at].harness));
    let groups: Vec<BarGroup> = columns.map(|column| group(matrix, column, &listed)).collect();
    let bars = groups.iter().flat_map(|group| &group.bars);
    let mut parts = bars.flat_map(|bar| bar.parts.iter().flatten());
    let overhead = parts.any(|(series, _)| *series == listed.len());
    let names = listed.iter().map(|row| short_name(row));
    let series = names.chain(overhead.then(|| "the harness's own text".into())).collect();
    page.blocks.push(Part::Chart(Chart { series, groups }));
}

/// One of a harness's counts, which is a lower bound if it leaves servers out.
pub fn figure(is_partial: bool, count: Option<usize>, format: fn(usize) -> Safe) -> Safe {
    match count.map(format) {
        Some(count) if is_partial => safe!("≥ {}", count),
        Some(count) => count,
        None => "unknown".into(),
    }
}

fn group(matrix: &Matrix, column: usize, listed: &[&Row]) -> BarGroup {
    let (harness, is_partial) = (matrix.columns[column].harness, matrix.is_partial(column));
    let bar = |label: &'static str, tokens: fn(Spending) -> usize| {
        let total = harness.spending().map(tokens);
        let costs = listed.iter().map(|row| row.cells[column].spending().map(tokens));
        let mut parts: Vec<(usize, usize)> =
            costs.enumerate().filter_map(|(series, cost)| Some((series, cost?))).collect();
        let overhead = total.unwrap_or(0).saturating_sub(parts.iter().map(|(_, cost)| cost).sum());
        parts.extend((overhead > 0).then_some((listed.len(), overhead)));
        Bar {
            label: label.into(),
            total: figure(is_partial, total, estimate),
            parts: total.map(|_| parts),
        }
    };
    BarGroup {
        label: harness.name.clone(),
        note: note(harness, is_partial),
        bars: vec![
            bar("In every request", |cost| cost.tokens),
            bar("If all loaded", |cost| cost.tokens_if_all_loaded),
        ],
    }
}

fn note(row: &HarnessRow, is_partial: bool) -> Line {
    if row.refuses_to_start {
        return Tone::Bad.of("refuses to start");
    }
    let tools = row.spending().map(|cost| {
        Tone::Muted.of(safe!(
            "{}, counted for {}",
            counted(cost.tools, "tool"),
            row.token_basis.label()
        ))
    });
    let gap = is_partial.then(|| Tone::Warning.of("not every server was listed"));
    tools.unwrap_or_default().then(" ").then(gap.unwrap_or_default())
}
