//! Every listed tool, the costliest first.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use crate::base::group::grouped;
use crate::base::prose::{counted, harness_name, number};
use crate::base::redact::{Safe, SafeJson, safe};
use crate::judge::definition::tool::Tool;
use crate::judge::policy::Finding;
use crate::render::common::effect_label;
use crate::render::doc::{Column, Line, Table, Tone};
use crate::render::findings;
use crate::render::page::{Page, Part};
use crate::report::installed::{Installed, ServerRow};

/// A tool's tokens once loaded, by harness, server name and tool name.
type Costs<'r> = HashMap<(&'r Safe, &'r Safe, &'r Safe), usize>;

struct Row<'r> {
    server: &'r ServerRow,
    definition: &'r SafeJson,
    name: Safe,
    /// The most in any harness; `None` if it reaches no model.
    tokens: Option<usize>,
    harnesses: IndexSet<&'r Safe>,
}

pub fn section(page: &mut Page, report: &Installed) {
    let loads = report.harnesses.iter().flat_map(|(id, row)| {
        row.load.iter().map(move |load| ((id, &load.server, &load.tool), load.tokens_if_loaded))
    });
    let costs: Costs = loads.collect();
    let mut rows: Vec<Row> =
        report.servers.iter().flat_map(|server| rows_of(server, &costs)).collect();
    if rows.is_empty() {
        return;
    }
    rows.sort_by_key(|row| Reverse(row.tokens));
    let found = grouped(report.verdict.findings.iter().filter_map(|finding| {
        Some((finding.server.as_ref().zip(finding.tool.as_ref())?, finding))
    }));
    let cells = |row: &Row| {
        let names = row.server.names.iter();
        let found = names.filter_map(|server| found.get(&(server, &row.name))).flatten();
        row.cells(&found.copied().collect::<Vec<_>>())
    };
    page.heading("Tools");
    page.paragraph(
        Tone::Muted
            .of("Tokens are those of the full definition, in the harness where it costs most. \
         The effect is judged by the tool's wording."),
    );
    let texts = ["Tool", "Server", "Effect", "Loaded by"].map(Column::text).into_iter();
    let columns = texts.chain(["Tokens", "Findings"].map(Column::number)).collect();
    let rows = rows.iter().map(cells).collect();
    page.blocks.push(Part::Catalogue(Table { columns, rows, caption: Safe::default() }));
}

/// A tool that the server describes differently to two harnesses has two rows.
fn rows_of<'r>(server: &'r ServerRow, costs: &Costs) -> Vec<Row<'r>> {
    let mut rows = IndexMap::new();
    for (index, listing) in server.listings.iter().enumerate() {
        for definition in &listing.tools {
            let name = definition.text_at("/name").unwrap_or("(no name)".into());
            let key = (name.clone(), definition.text_at("/description"));
            let new = Row { server, definition, name, tokens: None, harnesses: IndexSet::new() };
            let row = rows.entry(key).or_insert(new);
            for entry in server.configured_in.iter().filter(|entry| entry.listing == Some(index)) {
                let tokens = costs.get(&(&entry.harness, &entry.name, &row.name)).copied();
                row.tokens = row.tokens.max(tokens);
                row.harnesses.extend(tokens.map(|_| &entry.harness));
            }
        }
    }
    rows.into_values().collect()
}

impl Row<'_> {
    fn cells(&self, found: &[&Finding]) -> Vec<Line> {
        let description = self.definition.text_at("/description").filter(|text| !text.is_empty());
        let description = description.unwrap_or("(no description)".into());
        let tool = Tone::Strong.of(&self.name).then(Tone::Muted.of(safe!("\n{}", description)));
        let effect = Tool::read(self.definition.value()).effect;
        let harnesses = match self.harnesses.len() {
            0 => "none: filtered out or dropped".into(),
            1..=5 => Safe::join(self.harnesses.iter().map(|id| harness_name(id)), ", "),
            many => counted(many, "harness"),
        };
        let findings = match found.iter().map(|finding| finding.severity).max() {
            Some(worst) => {
                Line::from(safe!("{}\n", number(found.len()))).then(findings::severity(worst))
            }
            None => Tone::Muted.of("0"),
        };
        let grade = self.server.grade.map(|grade| safe!("\ngrade\u{a0}{}", grade.letter()));
        vec![
            tool,
            Line::from(&self.server.name).then(Tone::Muted.of(grade.unwrap_or_default())),
            effect_label(effect),
            Tone::Muted.of(harnesses),
            self.tokens.map_or(Tone::Muted.of("–"), |tokens| number(tokens).into()),
            findings,
        ]
    }
}
