//! The layout of a `trim` report. A snippet is shown whole or not at all.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::HideCause;
use super::options::TrimOption;
use super::report::{Change, Figures, HarnessPlan, SwitchedOff, Syntax, Trim};
use crate::base::group::grouped;
use crate::base::prose::{about_tokens, counted, estimate, known, listed, some_of};
use crate::base::redact::{Safe, safe};
use crate::commands::usage::view::FEW_RECORDS;
use crate::judge::policy::Gate;
use crate::render::common::{see_the_rest, tokens_caption};
use crate::render::doc::{BLANK_CELL, Column, Doc, Item, Line, Tone};
use crate::render::{Detail, Report, findings};

const WHY_NOTHING: &str = "`toolscore installed` says why. To plan for servers that wait for trust \
    or approval, pass --include-unapproved.";

/// A saving of fewer tokens in every request is hardly worth a tool.
const LITTLE_TOKENS: usize = 2000;

impl Report for Trim {
    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        doc.list(self.unmatched.iter().map(|unmatched| {
            let head = safe!("--drop `{}` matches no listed tool.", unmatched.glob);
            Item::new(Tone::Warning.of(head)).details(&unmatched.hint)
        }));
        let mut plans: Vec<(&Safe, &HarnessPlan)> = self.harnesses.iter().collect();
        plans.retain(|(_, plan)| plan.before.servers != Some(0) || plan.refuses_to_start);
        let is_plain = self.request.is_plain;
        if is_plain {
            options(&mut doc, self);
        }
        if self.has_figures() && plans.iter().any(|(_, plan)| !plan.changes.is_empty()) {
            totals(&mut doc, &plans);
        }
        // Where the changes do not all fit, those that save most are shown.
        let mut by_saving: Vec<usize> = (0..plans.len()).collect();
        by_saving
            .sort_by_key(|at| Reverse((plans[*at].1.tokens_saved, plans[*at].1.changes.len())));
        let shown = detail.first(plans.len(), &by_saving);
        let mut left_out = Vec::new();
        for (at, (id, plan)) in plans.iter().enumerate() {
            if shown.contains(&at) {
                section(&mut doc, self, plan, detail);
            } else if !plan.changes.is_empty() {
                left_out.push(safe!("`--harness {}`", id));
            }
        }
        if !left_out.is_empty() {
            let flags = Safe::join(left_out, ", ");
            doc.paragraph(
                Tone::Warning
                    .of(safe!("The other changes do not fit here. See them with {}.", flags)),
            );
        }
        if !is_plain {
            options(&mut doc, self);
        }
        match plans.is_empty() {
            true => doc.note([Some(WHY_NOTHING.into())]),
            false => footer(&mut doc, self, detail),
        }
        findings::gates(&mut doc, self.gates());
        doc
    }

    fn gates(&self) -> &[Gate] {
        &self.gates
    }
}

fn options(doc: &mut Doc, report: &Trim) {
    let harnesses = report.harnesses.iter();
    let harnesses: Vec<_> = harnesses
        .filter(|(id, _)| report.options.iter().any(|option| option.tokens_saved.contains_key(*id)))
        .collect();
    let row = |option: &TrimOption| {
        let saved = harnesses.iter().map(|(id, _)| match option.tokens_saved.get(*id) {
            Some(tokens) => estimate(*tokens).into(),
            None => Tone::Muted.of(BLANK_CELL),
        });
        [Tone::Strong.of(&option.flags)].into_iter().chain(saved).collect()
    };
    let columns = harnesses.iter().map(|(_, plan)| Column::number(&plan.name));
    let unused = report.options.iter().find(|option| option.flags.as_str() == "--unused");
    let caption = [
        Some("Tokens saved in every request.".into()),
        unused.map(|option| safe!("--unused switches off {}.", some_of(&option.servers, 5))),
    ];
    let columns = [Column::text("To save more, add")].into_iter().chain(columns).collect();
    doc.captioned_table(columns, report.options.iter().map(row), caption);
}

/// Says which records the plan rests on.
fn records(report: &Trim) -> [Option<Safe>; 3] {
    let used = || {
        report
            .harnesses
            .values()
            .filter(|plan| plan.before.servers != Some(0))
            .filter_map(|plan| plan.records.as_ref())
    };
    let (read, unknown): (Vec<_>, Vec<_>) = used().partition(|records| records.unknown.is_none());
    let bases: Vec<Safe> =
        read.iter().map(|records| safe!("{} ({})", records.name, records.basis())).collect();
    let unknown: Vec<Safe> = unknown.iter().map(|records| records.name.clone()).collect();
    [
        (!read.is_empty()).then(|| {
            safe!("Calls were counted in the conversation records of {}.", listed(&bases))
        }),
        read.iter().any(|records| records.few_records).then(|| FEW_RECORDS.into()),
        (!unknown.is_empty())
            .then(|| safe!("No records tell what is used in {}.", listed(&unknown))),
    ]
}

fn totals(doc: &mut Doc, plans: &[(&Safe, &HarnessPlan)]) {
    let numbers = ["Servers", "Tools", "In every request", "Saved"].map(Column::number);
    let row = |(_, plan): &(&Safe, &HarnessPlan)| {
        let (before, after) = (&plan.before, &plan.after);
        let change = |of: fn(&Figures) -> Safe| match (of(before), of(after)) {
            (before, after) if before == after => Line::from(before),
            (before, after) => safe!("{} → {}", before, after).into(),
        };
        let saved = match (plan.tokens_saved, plan.before.tokens) {
            (Some(saved @ 1..), Some(all @ 1..)) => {
                Tone::Good.of(safe!("{} ({}%)", estimate(saved), saved * 100 / all))
            }
            (saved, _) => known(saved).into(),
        };
        let name = Line::from(&plan.name);
        vec![
            name,
            change(|figures| known(figures.servers)),
            change(|figures| known(figures.tools)),
            change(|figures| estimate(figures.tokens)),
            saved,
        ]
    };
    let columns = [Column::text("Harness")].into_iter().chain(numbers).collect();
    doc.table(columns, plans.iter().map(row));
}

fn section(doc: &mut Doc, report: &Trim, plan: &HarnessPlan, detail: Detail) {
    let shown = detail.limit(6);
    let mut items: Vec<Item> = plan.switched_off.iter().map(switched_off).collect();
    items.extend(hidden(plan, shown));
    items.extend(plan.defers.then(|| {
        let saved = in_brackets(plan.deferral_saves);
        Item::new(safe!("Defer tools, so that the model looks them up when needed{}.", saved))
    }));
    items.extend(
        warnings(report, plan, shown)
            .into_iter()
            .map(|warning| Item::new(Tone::Warning.of(warning))),
    );
    items.extend(plan.suggestions.iter().map(|suggestion| {
        Item::new(safe!(
            "Optional, and not counted: {}{}.",
            suggestion.step,
            in_brackets(suggestion.tokens_saved)
        ))
    }));
    doc.section(&plan.name, items);
    for change in &plan.changes {
        match change {
            Change::Step { step } => doc.paragraph(safe!("By hand: {}.", step)),
            Change::Merge { path, format, snippet, masked, .. } => {
                let caution = ", but keep your own text where this shows it masked or escaped";
                let path = report.folders.short(path);
                if report.applied && !detail.is_all() {
                    doc.paragraph(Tone::Good.of(safe!("Written to {}.", path)));
                    continue;
                } else if detail == Detail::LEAST {
                    let lines = counted(snippet.lines().count(), "line");
                    doc.paragraph(safe!("`--verbose` shows the {} to merge into {}.", lines, path));
                    continue;
                }
                doc.paragraph(match report.applied {
                    true => safe!("Written to {}:", path),
                    false => safe!("Merge into {}{}:", path, if *masked { caution } else { "" }),
                });
                doc.code(if matches!(format, Syntax::Toml) { "toml" } else { "json" }, snippet);
            }
        }
    }
}

fn switched_off(off: &SwitchedOff) -> Item {
    Item::new(safe!("Switch off `{}`: {}{}.", off.server, off.reason, in_brackets(off.tokens)))
}

fn in_brackets(tokens: Option<usize>) -> Safe {
    tokens.map(|tokens| safe!(" ({})", about_tokens(tokens))).unwrap_or_default()
}

/// One item for each cause, with a line for each server.
fn hidden(plan: &HarnessPlan, shown: usize) -> impl Iterator<Item = Item> {
    let mut groups: IndexMap<HideCause, IndexMap<&Safe, Vec<Safe>>> = IndexMap::new();
    for hidden in plan.hidden_singly() {
        groups
            .entry(hidden.cause)
            .or_default()
            .entry(&hidden.server)
            .or_default()
            .push(hidden.tool.clone());
    }
    let left = grouped(plan.load.iter().map(|load| (&load.server, load.tool.clone())));
    groups.into_iter().map(move |(cause, servers)| {
        let count = counted(servers.values().map(Vec::len).sum(), "tool");
        let head = match cause {
            HideCause::NotKept => safe!("Hide {} that --keep does not name:", count),
            HideCause::Dropped => safe!("Hide {} that --drop names:", count),
            HideCause::NotARead => safe!("Hide {} not known to only read:", count),
            HideCause::Budget => {
                safe!("Hide {} to meet the budget (`--keep GLOB` spares some):", count)
            }
            HideCause::Unused => safe!("Hide {} never called:", count),
            HideCause::SideEffect => safe!("Lose {} that the same rules also match:", count),
        };
        let lines = servers.iter().map(|(server, gone)| {
            let left = left.get(server).map_or(&[][..], Vec::as_slice);
            // If a budget leaves a server fewer tools than it hides, name those that are left.
            let few_are_left = (1..gone.len()).contains(&left.len());
            if cause == HideCause::Budget && few_are_left && shown < usize::MAX {
                let count = counted(gone.len(), "tool");
                safe!("{}: {}, leaving only {}", server, count, some_of(left, shown))
            } else {
                safe!("{}: {}", server, some_of(gone, shown))
            }
        });
        Item::new(head).details(lines)
    })
}

fn warnings(report: &Trim, plan: &HarnessPlan, shown: usize) -> Vec<Safe> {
    let mut warnings = Vec::new();
    if plan.refuses_to_start {
        warnings.push("It refuses to start; `toolscore installed` says why.".into());
    }
    let saved = plan
        .tokens_saved
        .filter(|saved| *saved < LITTLE_TOKENS && plan.already_defers && !plan.hidden.is_empty());
    warnings.extend(saved.map(|saved| {
        safe!("It already defers its tools, so this saves only {} a request.", about_tokens(saved))
    }));
    if let Some(least) = plan.least_tokens {
        let cause = if report.request.keep.is_empty() { "" } else { " with what --keep names" };
        warnings.push(safe!(
            "The least it can have{} is {}, so no tool is hidden for the budget.",
            cause,
            counted(least, "token")
        ));
    }
    if !plan.out_of_reach.is_empty() {
        warnings.push(safe!("The changes do not reach {}.", some_of(&plan.out_of_reach, shown)));
    }
    if plan.unknown > 0 {
        warnings.push("Not all of its config could be read, so more may load.".into());
    }
    let unlisted = plan.unlisted.iter().filter(|_| report.has_figures());
    let by_reason = grouped(unlisted.map(|server| (&server.reason, safe!("`{}`", server.server))));
    warnings.extend(by_reason.iter().map(|(reason, servers)| {
        safe!("Neither trimmed nor counted: {} ({}).", some_of(servers, shown), reason)
    }));
    warnings
}

fn footer(doc: &mut Doc, report: &Trim, detail: Detail) {
    let request = &report.request;
    let any = |holds: fn(&HarnessPlan) -> bool| report.harnesses.values().any(holds);
    let merges =
        any(|plan| plan.changes.iter().any(|change| matches!(change, Change::Merge { .. })));
    let hides = any(|plan| !plan.hidden.is_empty());
    let sentences = [
        (merges && !report.applied, "Nothing was edited; `--apply` writes these changes."),
        (
            report.applied,
            "Restart a running harness to see the change. `toolscore undo` takes it back.",
        ),
        (any(|plan| !plan.verified), "The figures take the steps by hand as done."),
        (request.read_only, "A tool that a server adds later will not be hidden."),
        (!request.only.is_empty(), "The figures cover only the servers of --only."),
        (!report.has_figures(), "Token figures, and choosing among tools, need --launch."),
        (report.has_figures() && request.is_plain, "--max-tokens N or N% fits a budget."),
    ];
    let remembered_at = report.remembered_at.as_ref().and_then(|time| time.as_str().parse().ok());
    let estimates =
        report.has_figures().then(|| tokens_caption(remembered_at, report.generated_at));
    let rest = see_the_rest(detail).filter(|_| hides || detail != Detail::USUAL);
    doc.note(
        sentences
            .map(|(holds, sentence)| holds.then(|| sentence.into()))
            .into_iter()
            .chain(records(report))
            .chain([estimates, rest]),
    );
}
