//! The layout of a `lint` report.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;

use crate::base::place::Folders;
use crate::base::prose::{counted, estimate, harness_name, listed, number, some_of};
use crate::base::redact::{Safe, safe};
use crate::judge::definition::footprint::Band;
use crate::judge::grade::Grade;
use crate::judge::grade::score::penalty;
use crate::judge::policy::{Finding, Gate};
use crate::judge::rule::Severity;
use crate::render::common::see_the_rest;
use crate::render::doc::{Column, Doc, Item, Line, Tone};
use crate::render::{Detail, Format, Report, Sarif, findings};
use crate::report::lint::{Effects, Lint, Tool};

const NAME_CHARACTERS: usize = 60;

impl Report for Lint {
    const FORMATS: &[Format] = Format::WITH_FINDINGS;

    fn sarif(&self) -> Option<Sarif<'_>> {
        Some(Sarif { verdict: &self.verdict, project: Safe::default(), subfolder: Safe::default() })
    }

    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(self.headline(detail));
        let unknown = self.unknown.iter().map(|unknown| Item::new(unknown.sentence()));
        doc.section("Unknown from the source", detail.items(3, unknown));
        doc.section("Fix first", detail.items(10, fixes(&self.verdict.findings, detail)));
        if !self.tools.is_empty() {
            self.tool_table(&mut doc, detail);
            self.costs(&mut doc, detail);
            effects(&mut doc, &self.effects, detail);
        }
        // The last notes are left out, since they repeat the section on what is unknown.
        let notes = self.notes.iter().take(self.notes.len().saturating_sub(self.unknown.len()));
        let tokens = (!self.tools.is_empty()).then(|| {
            let name = self.server.configured_as.cut(NAME_CHARACTERS);
            safe!("Tokens are o200k_base counts. The harnesses' are estimates, for default settings and the name `{}`.", name)
        });
        let rest = see_the_rest(detail).filter(|_| !self.tools.is_empty());
        let ignored = findings::ignored(self.verdict.ignored);
        doc.note(notes.cloned().map(Some).chain([tokens, ignored, rest]));
        findings::gates(&mut doc, self.gates());
        doc
    }

    fn gates(&self) -> &[Gate] {
        &self.verdict.gates
    }
}

impl Lint {
    fn headline(&self, detail: Detail) -> Line {
        let name = self.server.name.as_ref().unwrap_or(&self.server.source).cut(100);
        let head = Tone::Strong.of(name).then(": ");
        let Some((graded, score)) = self.summary.grade.zip(self.summary.score) else {
            let tools = if self.unknown.is_empty() { "no tools" } else { "no tool could be read" };
            return head.then(safe!("{}, so no grade.", tools));
        };
        let all = self.verdict.findings.as_slice();
        let scored = all.partition_point(|finding| finding.severity > Severity::Info);
        let found = match if detail.is_all() { all } else { &all[..scored] } {
            [] => "Nothing to fix".into(),
            all => safe!("Findings: {}", findings::tally(all)),
        };
        let tools = counted(self.summary.tools, "tool");
        let tokens = counted(self.footprint.total, "token");
        let (lead, advice) = match self.complete {
            true => ("grade ", ""),
            false => ("partial grade ", " Use --server for the full grade."),
        };
        let rest = safe!(" ({}/100). {}, {}. {}.{}", score, tools, tokens, found, advice);
        head.then(lead).then(grade(graded)).then(rest)
    }

    fn tool_table(&self, doc: &mut Doc, detail: Detail) {
        let mut tools: Vec<&Tool> = self.tools.iter().collect();
        tools.sort_by_key(|tool| (tool.score, Reverse(tool.tokens)));
        let shown = detail.first(10, &tools);
        doc.heading(match shown.len() < tools.len() {
            true => safe!("Tools: the lowest {} of {}", shown.len(), number(tools.len())),
            false => "Tools".into(),
        });
        let texts = ["Tool", "Grade", "Effect"].map(Column::text);
        let numbers = ["Tokens", "in name", "description", "schema"].map(Column::number);
        let row = |tool: &&Tool| {
            let parts = tool.footprint;
            let counts = [tool.tokens, parts.name, parts.description, parts.schema];
            let bound = if tool.complete { "" } else { " at best" };
            let graded = grade(tool.grade).then(safe!(" {}{}", tool.score, bound));
            let texts = [tool.name.cut(NAME_CHARACTERS).into(), graded, tool.effect.label().into()];
            texts.into_iter().chain(counts.map(|count| number(count).into())).collect()
        };
        doc.table(texts.into_iter().chain(numbers).collect(), shown.iter().map(row));
    }

    fn costs(&self, doc: &mut Doc, detail: Detail) {
        let footprint = self.footprint;
        let tone = match footprint.band {
            Band::Green => Tone::Good,
            Band::Yellow | Band::Orange => Tone::Warning,
            Band::Red => Tone::Bad,
        };
        doc.heading("Size");
        let tools = counted(footprint.tools, "token");
        let sizes =
            safe!("{} for tools and {} for instructions: ", tools, number(footprint.instructions));
        let band = tone.of(footprint.band.label());
        doc.paragraph(Line::from(sizes).then(band).then(safe!(" ({}).", footprint.band.range())));
        let numbers = ["Tools", "In every request", "If all loaded"].map(Column::number);
        let rows = self.harnesses.iter().filter(|cost| detail.is_all() || cost.always_listed).map(
            |cost| {
                let counts = [
                    number(cost.tools),
                    estimate(cost.tokens),
                    estimate(cost.tokens_if_all_loaded),
                    cost.token_basis.label().into(),
                ];
                [cost.name.clone()].into_iter().chain(counts).map(Line::from).collect()
            },
        );
        let columns = [Column::text("Harness")].into_iter().chain(numbers);
        doc.table(columns.chain([Column::text("Counted for")]).collect(), rows);
    }
}

pub fn grade(grade: Grade) -> Line {
    let tone = match grade {
        Grade::A | Grade::B => Tone::Good,
        Grade::C | Grade::D => Tone::Warning,
        Grade::F => Tone::Bad,
    };
    tone.of(grade.letter())
}

/// High findings come first. The rest are ordered by the points that they cost together, so ninety
/// low findings come before one medium.
fn fixes(all: &[Finding], detail: Detail) -> Vec<Item> {
    let mut groups = Finding::ranked(all);
    groups.retain(|group| detail.is_all() || group[0].severity > Severity::Info);
    groups.sort_by_key(|group| {
        let Finding { rule, severity, .. } = group[0];
        let tools: usize = group.iter().map(|finding| 1 + finding.also_in.len()).sum();
        Reverse((*severity == Severity::High, tools * penalty(rule.as_str(), *severity) as usize))
    });
    let item = |finding: &Finding, alike| {
        let is_deep = |pointer: &&Safe| pointer.as_str().matches('/').count() > 1;
        let pointer = finding.pointer.as_ref().filter(is_deep);
        let place = pointer.map(|pointer| Tone::Muted.of(safe!("At `{}`.", pointer.cut(200))));
        findings::item(finding, alike, &Folders::default()).details(place)
    };
    if detail.is_all() {
        return groups.into_iter().flatten().map(|finding| item(finding, 0)).collect();
    }
    // When a harness loses a tool because of a high finding, that finding's fix is the only one
    // needed. The harness's finding is then shown as its consequence.
    let is_cause =
        |finding: &&Finding| finding.severity == Severity::High && finding.harness.is_none();
    let mut consequences: HashMap<_, Vec<Safe>> =
        all.iter().filter(is_cause).map(|cause| (target(cause), Vec::new())).collect();
    for finding in all {
        let (Some(harness), Some(hits)) =
            (&finding.harness, consequences.get_mut(&target(finding)))
        else {
            continue;
        };
        hits.push(safe!("{} ({})", harness_name(harness), finding.rule));
    }
    // Findings are grouped by harness too, since the same rule says something else in each.
    let mut alike: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in groups.into_iter().flatten() {
        if finding.harness.is_none() || !consequences.contains_key(&target(finding)) {
            let key = (&finding.rule, finding.severity, &finding.harness);
            alike.entry(key).or_default().push(finding);
        }
    }
    let group_item = |group: Vec<&Finding>| {
        let hits = consequences.get(&target(group[0])).filter(|hits| !hits.is_empty());
        let hits = hits.filter(|_| is_cause(&group[0]));
        item(group[0], group.len() - 1).details(hits.map(|hits| safe!("It hits {}.", listed(hits))))
    };
    alike.into_values().map(group_item).collect()
}

/// The tool that a finding is about, and the pointer into its definition.
fn target(finding: &Finding) -> [Option<&str>; 2] {
    [&finding.tool, &finding.pointer].map(|part| part.as_ref().map(Safe::as_str))
}

fn effects(doc: &mut Doc, effects: &Effects, detail: Detail) {
    doc.heading("Effects");
    let Effects { read, write, destructive, unknown, without_hint, .. } = *effects;
    doc.paragraph(safe!(
        "By their wording: {} read, {} write, {} destructive, {} unknown. {} without `readOnlyHint`.",
        number(read),
        number(write),
        number(destructive),
        number(unknown),
        counted(without_hint, "tool"),
    ));
    let disagreements = [
        ("Hinted as writing but judged to read", &effects.writers_called_read),
        ("Hinted as read-only but not judged to read", &effects.readers_not_called_read),
    ];
    let item = |(what, names): (&'static str, &Vec<Safe>)| {
        let quoted: Vec<Safe> =
            names.iter().map(|name| safe!("`{}`", name.cut(NAME_CHARACTERS))).collect();
        let head = safe!("{}: {}", what, number(names.len()));
        Item::new(head).details((!quoted.is_empty()).then(|| some_of(&quoted, detail.limit(5))))
    };
    if disagreements.iter().any(|(_, names)| !names.is_empty()) {
        doc.list(disagreements.map(item));
    }
}
