//! The table of servers against harnesses.

use crate::base::prose::{counted, estimate, listed, number, rounded};
use crate::base::redact::{Safe, safe};
use crate::render::common::{BRACKETS, is_deferred, token_cell, tokens_caption};
use crate::render::doc::{BLANK_CELL, Block, Column, Doc, Line, Tone};
use crate::report::installed::Installed;
use crate::report::installed::matrix::{Cell, Matrix, Row, Standing};

const NAME_CHARACTERS: usize = 24;

/// Adds the first `shown` rows and the totals. `name` lays out a row's first cell.
pub fn table(
    doc: &mut Doc<impl From<Block>>,
    report: &Installed,
    matrix: &Matrix,
    shown: usize,
    name: impl Fn(&Row) -> Line,
) {
    let harnesses = matrix.columns.iter().map(|column| Column::number(&column.harness.name));
    let columns = [Column::text("Server")].into_iter().chain(harnesses).collect();
    let row = |row: &Row| [name(row)].into_iter().chain(row.cells.iter().map(cell)).collect();
    let has_costs = matrix.count(&[Standing::Listed]) > 0;
    let totals = (0..matrix.columns.len()).map(|column| total(matrix, column));
    let totals =
        has_costs.then(|| [Tone::Strong.of("Every request")].into_iter().chain(totals).collect());
    let rows = matrix.rows.iter().take(shown).map(row).chain(totals);

    let mut costs = matrix.rows.iter().flat_map(|row| &row.cells).filter_map(Cell::spending);
    let has_brackets = costs.any(|cost| is_deferred(cost.tokens, cost.tokens_if_all_loaded));
    let left_out = matrix.rows.len().saturating_sub(shown);
    let absent: Vec<Safe> = matrix.absent.iter().map(|harness| harness.name.clone()).collect();
    let caption = [
        has_costs
            .then(|| tokens_caption(report.remembered_at(), report.time().unwrap_or_default())),
        has_brackets.then(|| BRACKETS.into()),
        (left_out > 0).then(|| safe!("{} not shown.", counted(left_out, "more server"))),
        (!absent.is_empty())
            .then(|| safe!("Not on this machine, so not shown: {}.", listed(&absent))),
    ];
    doc.captioned_table(columns, rows, caption);
}

/// All of a row's names if they are short, and else the most used one.
pub fn short_name(row: &Row) -> Safe {
    let all = Safe::join(&row.names, ", ");
    match row.names[..] {
        [first, _, ..] if all.as_str().len() > NAME_CHARACTERS => {
            safe!("{} +{}", first.cut(NAME_CHARACTERS - 4), number(row.names.len() - 1))
        }
        _ => all.cut(NAME_CHARACTERS),
    }
}

fn cell(cell: &Cell) -> Line {
    match (cell.standing(), cell.spending()) {
        (Some(Standing::Listed), Some(cost)) => token_cell(cost.tokens, cost.tokens_if_all_loaded),
        (Some(standing), _) => label(standing),
        (None, _) => Tone::Muted.of(BLANK_CELL),
    }
}

pub fn label(standing: Standing) -> Line {
    match standing {
        Standing::Fails => Tone::Bad.of("fails"),
        Standing::NeedsLogin => Tone::Warning.of("login"),
        Standing::Skipped => Tone::Warning.of("skipped"),
        Standing::Unlaunched | Standing::Listed => Tone::Good.of("loads"),
        Standing::Unknown => Tone::Warning.of("unknown"),
        Standing::Untrusted => Tone::Warning.of("untrusted"),
        Standing::Unapproved => Tone::Warning.of("unapproved"),
        Standing::Blocked => Tone::Muted.of("blocked"),
        Standing::Off => Tone::Muted.of("off"),
        Standing::Invalid => Tone::Bad.of("invalid"),
        Standing::Unread => Tone::Bad.of("unread"),
        Standing::Replaced => Tone::Muted.of("replaced"),
    }
}

fn total(matrix: &Matrix, column: usize) -> Line {
    match matrix.total(column) {
        _ if matrix.columns[column].harness.refuses_to_start => Tone::Bad.of("won't start"),
        Some(tokens) if matrix.is_partial(column) => {
            Tone::Strong.of(safe!("≥ {}", rounded(tokens)))
        }
        Some(tokens) => Tone::Strong.of(estimate(tokens)),
        None => "?".into(),
    }
}
