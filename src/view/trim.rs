//! The layout of a `trim` report. Snippets are never cut, however long that makes it.

use indexmap::IndexMap;

use super::findings;
use crate::prose::{counted, known, number, some_of};
use crate::redact::{Safe, safe};
use crate::render::Report;
use crate::render::doc::{Column, Doc, Item, Line, Tone};
use crate::report::trim::{Change, Figures, HarnessPlan, Hidden, SwitchedOff, Syntax, Trim};
use crate::trim::HideCause;

const NAMES_SHOWN: usize = 6;
const WHY_NOTHING: &str = "`toolscore installed` says why. To plan for servers that wait for trust \
    or approval, pass --include-unapproved.";

impl Report for Trim {
    fn view(&self, verbose: bool) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        doc.list(self.unmatched.iter().map(|it| {
            let head = safe!("--drop `{}` matches no listed tool.", it.glob);
            Item::new(Tone::Warning.of(head)).details(&it.hint)
        }));
        let in_use = |plan: &&HarnessPlan| plan.before.servers != Some(0) || plan.refuses_to_start;
        let plans: Vec<&HarnessPlan> = self.harnesses.values().filter(in_use).collect();
        if self.request.launch && !plans.is_empty() {
            totals(&mut doc, &plans);
        }
        for plan in &plans {
            section(&mut doc, self, plan, if verbose { usize::MAX } else { NAMES_SHOWN });
        }
        let closing = if plans.is_empty() { WHY_NOTHING.into() } else { footer(self, verbose) };
        doc.paragraph(Tone::Muted.of(closing));
        findings::gates(&mut doc, &self.verdict());
        doc
    }
}

fn totals(doc: &mut Doc, plans: &[&HarnessPlan]) {
    let numbers = ["Servers", "Tools", "In every request", "Saved"].map(Column::number);
    let row = |plan: &&HarnessPlan| {
        let change = |figure: fn(&Figures) -> Option<usize>| match (
            figure(&plan.before),
            figure(&plan.after),
        ) {
            (before, after) if before == after => Line::from(known(before)),
            (before, after) => safe!("{} → {}", known(before), known(after)).into(),
        };
        let saved = match (plan.tokens_saved, plan.before.tokens) {
            (Some(saved @ 1..), Some(all @ 1..)) => {
                Tone::Good.of(safe!("{} ({}%)", number(saved), saved * 100 / all))
            }
            (saved, _) => known(saved).into(),
        };
        let name = Line::from(&plan.name);
        vec![name, change(|it| it.servers), change(|it| it.tools), change(|it| it.tokens), saved]
    };
    let columns = [Column::text("Harness")].into_iter().chain(numbers).collect();
    doc.table(columns, plans.iter().map(row));
}

fn section(doc: &mut Doc, report: &Trim, plan: &HarnessPlan, shown: usize) {
    let mut items: Vec<Item> = plan.switched_off.iter().map(switched_off).collect();
    items.extend(hidden(&plan.hidden, shown));
    items.extend(plan.defers.then(|| {
        let saved = in_brackets(plan.deferral_saves);
        Item::new(safe!("Defer tools, so that the model looks them up when needed{}.", saved))
    }));
    items.extend(
        warnings(report, plan, shown).into_iter().map(|it| Item::new(Tone::Warning.of(it))),
    );
    items.extend(plan.suggestions.iter().map(|it| {
        Item::new(safe!("Optional, and not counted: {}{}.", it.step, in_brackets(it.tokens_saved)))
    }));
    doc.section(&plan.name, items);
    for change in &plan.changes {
        match change {
            Change::Step { step } => doc.paragraph(safe!("By hand: {}.", step)),
            Change::Merge { path, format, snippet, masked, .. } => {
                let caution = ", but keep your own text where this shows it masked or escaped";
                let path = report.folders.short(path);
                doc.paragraph(safe!("Merge into {}{}:", path, if *masked { caution } else { "" }));
                doc.code(if matches!(format, Syntax::Toml) { "toml" } else { "json" }, snippet);
            }
        }
    }
}

fn switched_off(it: &SwitchedOff) -> Item {
    Item::new(safe!("Switch off `{}`: {}{}.", it.server, it.reason, in_brackets(it.tokens)))
}

fn in_brackets(tokens: Option<usize>) -> Safe {
    tokens.map(|tokens| safe!(" ({})", counted(tokens, "token"))).unwrap_or_default()
}

/// One item for each cause, with a line for each server.
fn hidden(tools: &[Hidden], shown: usize) -> impl Iterator<Item = Item> {
    let mut groups: IndexMap<HideCause, IndexMap<&Safe, Vec<Safe>>> = IndexMap::new();
    for it in tools {
        groups.entry(it.cause).or_default().entry(&it.server).or_default().push(it.tool.clone());
    }
    groups.into_iter().map(move |(cause, servers)| {
        let count = counted(servers.values().map(Vec::len).sum(), "tool");
        let head = match cause {
            HideCause::NotKept => safe!("Hide {} that --keep does not name:", count),
            HideCause::Dropped => safe!("Hide {} that --drop names:", count),
            HideCause::NotARead => safe!("Hide {} not known to only read:", count),
            HideCause::Budget => safe!("Give up {} for the budget (--keep spares one):", count),
            HideCause::SideEffect => safe!("Lose {} that the same rules also match:", count),
        };
        let lines = servers.iter().map(|(server, it)| safe!("{}: {}", server, some_of(it, shown)));
        Item::new(head).details(lines)
    })
}

fn warnings(report: &Trim, plan: &HarnessPlan, shown: usize) -> Vec<Safe> {
    let mut warnings = Vec::new();
    if plan.refuses_to_start {
        warnings.push("It refuses to start; `toolscore installed` says why.".into());
    }
    if let Some(least) = plan.least_tokens {
        let cause = if report.request.keep.is_empty() { "" } else { " with what --keep names" };
        warnings.push(safe!(
            "The least it can have{} is {}, so no tool is given up for the budget.",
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
    let mut by_reason: IndexMap<&Safe, Vec<Safe>> = IndexMap::new();
    for it in plan.unlisted.iter().filter(|_| report.request.launch) {
        by_reason.entry(&it.reason).or_default().push(safe!("`{}`", it.server));
    }
    warnings.extend(by_reason.iter().map(|(reason, servers)| {
        safe!("Neither trimmed nor counted: {} ({}).", some_of(servers, shown), reason)
    }));
    warnings
}

fn footer(report: &Trim, verbose: bool) -> Safe {
    let request = &report.request;
    let any = |holds: fn(&HarnessPlan) -> bool| report.harnesses.values().any(holds);
    let merges = any(|it| it.changes.iter().any(|it| matches!(it, Change::Merge { .. })));
    let hides = any(|it| !it.hidden.is_empty());
    let asked_more = request.read_only || request.max_tokens.is_some() || hides;
    let sentences = [
        (
            merges,
            "Nothing was edited. Put each key into the object or table that is already there; a list replaces the old one, whose items it repeats.",
        ),
        (any(|it| !it.verified), "The figures take the steps by hand as done."),
        (request.read_only, "A tool that a server adds later will not be hidden."),
        (!request.only.is_empty(), "The figures cover only the servers of --only."),
        (request.launch, "Tokens are o200k_base estimates."),
        (
            !request.launch,
            "Token figures, and choosing tools with --read-only, --keep, --drop or --max-tokens, need --launch.",
        ),
        (
            request.launch && !asked_more,
            "To save more, give up tools with --max-tokens N, --read-only or --drop GLOB.",
        ),
        (hides && !verbose, "`--verbose` names every tool."),
    ];
    Safe::join(sentences.into_iter().filter_map(|(holds, it)| holds.then_some(it)), " ")
}
