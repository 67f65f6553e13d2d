//! The layout of a `lint` report.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::findings;
use crate::definition::footprint::Band;
use crate::grade::Grade;
use crate::grade::score::penalty;
use crate::place::Folders;
use crate::policy::Finding;
use crate::prose::{counted, listed, number};
use crate::redact::{Safe, safe};
use crate::render::doc::{Column, Doc, Item, Line, Tone};
use crate::render::{Format, Report, Sarif};
use crate::report::lint::{Effects, Lint, Tool};
use crate::rules::Severity;

const SHORT_TOOLS: usize = 10;
const SHORT_NAMES: usize = 5;
const SHORT_UNKNOWNS: usize = 3;
const NAME_CHARACTERS: usize = 60;

impl Report for Lint {
    const FORMATS: &[Format] = Format::WITH_FINDINGS;

    fn sarif(&self) -> Option<Sarif<'_>> {
        Some(Sarif { verdict: &self.verdict, project: Safe::default(), subfolder: Safe::default() })
    }

    fn view(&self, verbose: bool) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(self.headline());
        self.unknowns(&mut doc, verbose);
        doc.section("Fix first", fixes(&self.verdict.findings, verbose));
        if !self.tools.is_empty() {
            self.tool_table(&mut doc, verbose);
            self.costs(&mut doc, verbose);
            effects(&mut doc, &self.effects, self.tools.len(), verbose);
        }
        // The others repeat the section on what is unknown.
        let notes = self.notes.iter().take(self.notes.len().saturating_sub(self.unknown.len()));
        for note in notes.cloned().chain(findings::ignored(&self.verdict)) {
            doc.paragraph(note);
        }
        let repeats = findings::ranked(&self.verdict.findings).iter().any(|group| group.len() > 1);
        if !verbose && (repeats || self.tools.len() > SHORT_TOOLS) {
            doc.paragraph(Tone::Muted.of("Add `--verbose` for every tool, finding and harness."));
        }
        findings::gates(&mut doc, &self.verdict);
        doc
    }
}

impl Lint {
    fn headline(&self) -> Line {
        let name = self.server.name.as_ref().unwrap_or(&self.server.source).cut(100);
        let head = Tone::Strong.of(name).then(": ");
        let Some((graded, score)) = self.summary.grade.zip(self.summary.score) else {
            let tools = if self.unknown.is_empty() { "no tools" } else { "no tool could be read" };
            return head.then(safe!("{}, so no grade.", tools));
        };
        let found = match self.verdict.findings.as_slice() {
            [] => "No findings".into(),
            all => safe!("Findings: {}", findings::tally(all)),
        };
        let size = safe!(
            "{}, {}",
            counted(self.summary.tools, "tool"),
            counted(self.footprint.total, "token")
        );
        head.then("grade ").then(grade(graded)).then(safe!(
            " ({}/100){}. {}. {}.",
            score,
            if self.unknown.is_empty() { "" } else { " for the parts that are known" },
            size,
            found
        ))
    }

    fn unknowns(&self, doc: &mut Doc, verbose: bool) {
        let shown = if verbose { usize::MAX } else { SHORT_UNKNOWNS };
        let rest = self.unknown.len().saturating_sub(shown);
        let more = (rest > 0).then(|| safe!("{} more, which `--verbose` shows.", number(rest)));
        let lines = self.unknown.iter().take(shown).map(|it| it.sentence()).chain(more);
        doc.section("Unknown from the source", lines.map(Item::new));
    }

    fn tool_table(&self, doc: &mut Doc, verbose: bool) {
        let mut tools: Vec<&Tool> = self.tools.iter().collect();
        tools.sort_by_key(|tool| (tool.score, Reverse(tool.tokens)));
        if verbose || tools.len() <= SHORT_TOOLS {
            doc.heading("Tools");
        } else {
            doc.heading(safe!("Tools: the lowest {} of {}", SHORT_TOOLS, number(tools.len())));
            tools.truncate(SHORT_TOOLS);
        }
        let texts = ["Tool", "Grade", "Effect"].map(Column::text);
        let numbers = ["Tokens", "Name", "Description", "Schema"].map(Column::number);
        let row = |tool: &Tool| {
            let parts = tool.footprint;
            let counts = [tool.tokens, parts.name, parts.description, parts.schema];
            let bound = if tool.complete { "" } else { " at best" };
            let graded = grade(tool.grade).then(safe!(" {}{}", tool.score, bound));
            let texts = [tool.name.cut(NAME_CHARACTERS).into(), graded, tool.effect.label().into()];
            texts.into_iter().chain(counts.map(|count| number(count).into())).collect()
        };
        doc.table(texts.into_iter().chain(numbers).collect(), tools.into_iter().map(row));
    }

    fn costs(&self, doc: &mut Doc, verbose: bool) {
        let footprint = self.footprint;
        let tone = match footprint.band {
            Band::Green => Tone::Good,
            Band::Yellow | Band::Orange => Tone::Warning,
            Band::Red => Tone::Bad,
        };
        doc.heading("Footprint");
        let sizes = safe!(
            "{} for tools and {} for instructions: ",
            counted(footprint.tools, "token"),
            number(footprint.instructions)
        );
        doc.paragraph(Line::from(sizes).then(tone.of(footprint.band.label())).then(" band."));
        let numbers = ["Tools", "In every request", "If all loaded"].map(Column::number);
        let rows = self.harnesses.iter().filter(|cost| verbose || cost.always_listed).map(|cost| {
            let counts = [cost.tools, cost.tokens, cost.tokens_if_all_loaded].map(number);
            [cost.name.clone()].into_iter().chain(counts).map(Line::from).collect()
        });
        doc.table([Column::text("Harness")].into_iter().chain(numbers).collect(), rows);
        doc.paragraph(Tone::Muted.of(safe!(
            "Tokens are o200k_base estimates, with default settings and the server named `{}`.",
            self.server.configured_as.cut(NAME_CHARACTERS)
        )));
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

/// High findings first, then by the points at stake: ninety low findings outweigh one medium.
fn fixes(all: &[Finding], verbose: bool) -> Vec<Item> {
    let mut groups = findings::ranked(all);
    groups.sort_by_key(|group| {
        let severity = group[0].severity;
        Reverse((severity == Severity::High, group.len() * penalty(severity) as usize))
    });
    let item = |finding: &Finding, alike| {
        let pointer = finding.pointer.as_ref().filter(|it| it.as_str().matches('/').count() > 1);
        let place = pointer.map(|it| Tone::Muted.of(safe!("At `{}`.", it.cut(200))));
        findings::item(finding, alike, &Folders::default()).details(place)
    };
    if verbose {
        return groups.into_iter().flatten().map(|finding| item(finding, 0)).collect();
    }
    // The same rule says something else in each harness.
    let by_harness = |group: &Vec<&Finding>| {
        let mut seen = HashSet::new();
        let firsts = group.iter().filter(|finding| seen.insert(&finding.harness));
        let alike =
            |first: &Finding| group.iter().filter(|it| it.harness == first.harness).count() - 1;
        firsts.map(|first| item(first, alike(first))).collect::<Vec<_>>()
    };
    groups.iter().flat_map(by_harness).collect()
}

fn effects(doc: &mut Doc, effects: &Effects, tools: usize, verbose: bool) {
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
    let disagreement = |what: &'static str, names: &[Safe]| {
        let shown = if verbose { names.len() } else { names.len().min(SHORT_NAMES) };
        let more = (shown < names.len()).then(|| safe!("{} more", number(names.len() - shown)));
        let quoted = names[..shown].iter().map(|name| safe!("`{}`", name.cut(NAME_CHARACTERS)));
        let parts: Vec<Safe> = quoted.chain(more).collect();
        Item::new(safe!("{}: {}", what, number(names.len())))
            .details((!parts.is_empty()).then(|| listed(&parts)))
    };
    if without_hint < tools {
        doc.list([
            disagreement("Hinted as writing but judged to read", &effects.writers_called_read),
            disagreement(
                "Hinted as read-only but not judged to read",
                &effects.readers_not_called_read,
            ),
        ]);
    }
}
