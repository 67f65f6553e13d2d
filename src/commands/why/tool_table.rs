//! A server's tools against the harnesses, with each one's effect, cost and fate.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::report::{Fate, ToolRow, Why};
use crate::base::group::grouped_by;
use crate::base::prose::{counted, harness_name};
use crate::base::redact::{Safe, safe};
use crate::render::common::{BRACKETS, effect_label, token_cell, tokens_caption};
use crate::render::doc::{BLANK_CELL, Column, Doc, Line, Tone};

/// Adds the `shown` costliest tools, and returns whether that left any out.
pub fn add(doc: &mut Doc, report: &Why, shown: usize) -> bool {
    let harnesses: IndexSet<&Safe> = report.server_tools.iter().map(|tool| &tool.harness).collect();
    let mut by_name = grouped_by(&report.server_tools, |tool| &tool.tool);
    by_name.sort_by_cached_key(|_, tools| {
        Reverse(tools.iter().map(|tool| tool.tokens_if_loaded).max())
    });
    let row = |(name, tools): (&&Safe, &Vec<&ToolRow>)| {
        let in_harness = |id: &&Safe| tools.iter().find(|tool| tool.harness == **id).copied();
        let cells = harnesses.iter().map(in_harness).map(cell);
        [name.cut(64).into(), effect_label(tools[0].effect)].into_iter().chain(cells).collect()
    };
    let columns = ["Tool", "Effect"].map(Column::text).into_iter();
    let columns = columns.chain(harnesses.iter().map(|id| Column::number(harness_name(id))));
    let remembered =
        report.configured_in.iter().filter_map(|entry| entry.remembered.as_ref()?.time());
    let left_out = by_name.len().saturating_sub(shown);
    let caption = [
        Some(tokens_caption(remembered.min(), report.generated_at)),
        report.server_tools.iter().any(|tool| tool.fate == Fate::Deferred).then(|| BRACKETS.into()),
        (left_out > 0).then(|| safe!("{} not shown.", counted(left_out, "cheaper tool"))),
        Some("`toolscore trim --keep TOOL` hides all others.".into()),
    ];
    doc.captioned_table(columns.collect(), by_name.iter().take(shown).map(row), caption);
    left_out > 0
}

fn cell(tool: Option<&ToolRow>) -> Line {
    let Some(tool) = tool else { return Tone::Muted.of(BLANK_CELL) };
    match tool.fate {
        Fate::Sent | Fate::Deferred => token_cell(tool.tokens, tool.tokens_if_loaded),
        Fate::Filtered => Tone::Muted.of("filtered"),
        Fate::Dropped => Tone::Bad.of("dropped"),
        Fate::Replaced => Tone::Bad.of("replaced"),
    }
}
