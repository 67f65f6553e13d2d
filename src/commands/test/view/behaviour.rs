//! The calls on a scorecard: planned, made and left out.

use indexmap::IndexMap;

use crate::base::prose::{counted, number, some_of};
use crate::base::redact::{Safe, safe};
use crate::commands::test::behaviour::{Tally, percent};
use crate::commands::test::cases::CaseKind;
use crate::commands::test::outcome::CaseOutcome;
use crate::commands::test::plan::SkipReason;
use crate::commands::test::report::{CaseResult, Scorecard, TestedTool};
use crate::render::Detail;
use crate::render::doc::{Column, Doc, Item, Tone};

const SHORT_TOOLS: usize = 10;
const SHORT_REASONS: usize = 5;
const SHORT_NAMES: usize = 4;
pub const NAME_CHARACTERS: usize = 60;

pub fn results(doc: &mut Doc, card: &Scorecard, detail: Detail) {
    if card.tools.is_empty() {
        return;
    }
    doc.heading("Behaviour");
    if let (Some(_), Some(lint)) = (card.score, card.scores.lint_score) {
        let passed = |of: fn(&TestedTool) -> Tally| {
            let sum =
                |count: fn(Tally) -> usize| number(card.tools.iter().map(of).map(count).sum());
            safe!("{} of {}", sum(|tally| tally.passed), sum(|tally| tally.total))
        };
        doc.paragraph(safe!(
            "Passed {} valid cases (60% of the score) and {} edge cases (20%). The findings \
             score {}/100 (20%).",
            passed(|tool| tool.valid),
            passed(|tool| tool.edge),
            percent(lint)
        ));
        tool_table(doc, &card.tools, detail);
    }
    not_run(doc, &card.results);
    not_called(doc, &card.tools, detail);
    if detail.is_all() {
        doc.section("Cases", card.results.iter().map(case));
    }
}

pub fn plan(doc: &mut Doc, card: &Scorecard, detail: Detail) {
    let call = |result: &CaseResult| safe!("{}: `{}`", result.case, result.arguments_in_short());
    let by_tool = card.results.chunk_by(|a, b| a.tool == b.tool).map(|results| {
        let valid = results.iter().filter(|result| result.kind == CaseKind::Valid).count();
        let (valid, edge) =
            (counted(valid, "valid case"), counted(results.len() - valid, "edge case"));
        let name = Tone::Strong.of(results[0].tool.cut(NAME_CHARACTERS));
        let shown = results.iter().take(detail.limit(1));
        Item::new(name.then(safe!(": {} and {}", valid, edge))).details(shown.map(call))
    });
    // No limit here: whoever asks for the plan must see every tool that would be called.
    doc.section("Would call", by_tool);
    not_called(doc, &card.tools, detail);
}

fn tool_table(doc: &mut Doc, all: &[TestedTool], detail: Detail) {
    let mut tools: Vec<&TestedTool> = all.iter().filter(|tool| tool.called).collect();
    let is_whole = |tally: Tally| tally.passed == tally.total;
    tools.sort_by_key(|tool| (is_whole(tool.valid), is_whole(tool.edge)));
    let shown = detail.first(SHORT_TOOLS, &tools);
    let cases = |tally: Tally| {
        let tone = if is_whole(tally) { Tone::Plain } else { Tone::Bad };
        tone.of(safe!("{}/{}", tally.passed, tally.total))
    };
    let row = |tool: &TestedTool| {
        vec![
            tool.name.cut(NAME_CHARACTERS).into(),
            cases(tool.valid),
            cases(tool.edge),
            tool.latency_ms.map_or("-".into(), |time| safe!("{} ms", time)).into(),
            number(tool.tokens).into(),
            tool.result_tokens.map_or("-".into(), number).into(),
        ]
    };
    let numbers = ["Valid", "Edge", "Latency", "Tokens", "Result tokens"].map(Column::number);
    let columns = [Column::text("Tool")].into_iter().chain(numbers).collect();
    doc.table(columns, shown.iter().copied().map(row));
    if let hidden @ 1.. = tools.len() - shown.len() {
        doc.paragraph(Tone::Muted.of(safe!("And {} called.", counted(hidden, "more tool"))));
    }
}

fn not_run(doc: &mut Doc, results: &[CaseResult]) {
    let mut reasons: IndexMap<&Safe, usize> = IndexMap::new();
    for result in results.iter().filter(|result| result.judged.outcome == CaseOutcome::NotRun) {
        *reasons.entry(&result.judged.detail).or_default() += 1;
    }
    for (why, count) in reasons {
        let cases = counted(count, "case");
        doc.paragraph(Tone::Warning.of(safe!("{} not run and not passed: {}.", cases, why)));
    }
}

fn not_called(doc: &mut Doc, tools: &[TestedTool], detail: Detail) {
    let skipped = || tools.iter().filter_map(|tool| Some((tool, tool.skipped.as_ref()?)));
    let mut groups: IndexMap<Safe, Vec<Safe>> = IndexMap::new();
    for (tool, skip) in skipped() {
        let is_brief = skip.reason == SkipReason::NoArguments && !detail.is_all();
        let why = if is_brief { "no valid arguments".into() } else { skip.detail.clone() };
        groups.entry(why).or_default().push(safe!("`{}`", tool.name.cut(NAME_CHARACTERS)));
    }
    if groups.is_empty() {
        return;
    }
    let needs_call = skipped().any(|(_, skip)| skip.reason == SkipReason::NeedsCall);
    let advice = if needs_call { " To allow effects, add `--call GLOB`." } else { "" };
    let count = counted(skipped().count(), "tool");
    doc.paragraph(safe!("No credit for {} not called.{}", count, advice));
    let item = |(why, names): (&Safe, &Vec<Safe>)| {
        Item::new(safe!("{}: {}", why.capitalized(), some_of(names, detail.limit(SHORT_NAMES))))
    };
    doc.list(detail.items(SHORT_REASONS, groups.iter().map(item)));
}

fn case(result: &CaseResult) -> Item {
    let outcome = match result.judged.outcome {
        CaseOutcome::Passed => Tone::Good.of("passed"),
        CaseOutcome::NotRun => Tone::Warning.of("not run"),
        _ => Tone::Bad.of("failed"),
    };
    let kind = if result.kind == CaseKind::Valid { "valid" } else { "edge" };
    let tool = result.tool.cut(NAME_CHARACTERS);
    let about = safe!(" {}, {}, {}: {}", tool, kind, result.case, result.judged.detail);
    let arguments = (result.kind == CaseKind::Valid).then(|| result.arguments_in_short());
    let said = result.judged.said.as_ref().map(|said| Tone::Muted.of(said));
    Item::new(outcome.then(about)).details(arguments.map(|json| safe!("`{}`", json))).details(said)
}
