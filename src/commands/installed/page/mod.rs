//! The HTML page of an `installed` report, which shows more than the text view can.

mod cost;
mod servers;
mod tools;

use indexmap::IndexSet;

use super::next_steps;
use crate::base::prose::{counted, estimate, harness_name, known, number, some_of};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Finding;
use crate::judge::rule::Severity;
use crate::render::doc::{Item, Tone};
use crate::render::findings;
use crate::render::page::{Fact, Fold, Page, Part};
use crate::report::installed::matrix::{Matrix, Standing};
use crate::report::installed::{HarnessRow, Installed, Spending};

/// Besides the high ones, this many kinds of finding are open from the start.
const OPEN_KINDS: usize = 3;

pub fn layout(report: &Installed) -> Page {
    let mut page = Page::default();
    let (machine, matrix) = (&report.machine, Matrix::of(report));
    let (for_user, for_authors): (Vec<_>, Vec<_>) =
        report.verdict.findings.iter().cloned().partition(Finding::is_for_user);
    page.paragraph(Tone::Strong.of(&report.headline));
    let about = [&machine.id, &machine.folders.project, &report.generated_at];
    page.paragraph(Tone::Muted.of(Safe::join(about, " · ")));
    findings::gates(&mut page, &report.verdict.gates);
    if !report.servers.is_empty() {
        page.blocks.push(Part::Facts(facts(&matrix, &for_user)));
        servers::matrix(&mut page, report, &matrix);
        page.steps(
            "Do next",
            next_steps::all(report, &matrix).into_iter().take(next_steps::SHOWN).collect(),
        );
        cost::section(&mut page, report, &matrix);
        servers::not_listed(&mut page, report);
    }
    user_findings(&mut page, report, &for_user);
    if !for_authors.is_empty() {
        page.heading("For the servers' authors");
        page.blocks.push(Part::Folds(folds(report, &for_authors, false)));
    }
    tools::section(&mut page, report);
    servers::entries(&mut page, report);
    page.heading("Coverage");
    page.paragraph(
        Tone::Muted.of("Where toolscore looked for each harness, and what it cannot see."),
    );
    page.blocks
        .push(Part::Folds(report.harnesses.values().map(|row| coverage(report, row)).collect()));
    page
}

fn facts(matrix: &Matrix, for_user: &[Finding]) -> Vec<Fact> {
    use Standing::{Fails, Listed, NeedsLogin, Skipped, Unlaunched};
    let gap = match matrix.count(&[Fails, NeedsLogin, Skipped, Unlaunched]) {
        0 => Safe::default(),
        count => safe!("; {} not listed", number(count)),
    };
    let loading = matrix.count(&[Fails, NeedsLogin, Skipped, Unlaunched, Listed]);
    let most = |label: &'static str, count: fn(Spending) -> usize, format| {
        let counts = matrix
            .columns
            .iter()
            .enumerate()
            .filter_map(|(at, column)| Some((count(column.harness.spending()?), at)));
        // A harness without servers has a true zero, which says nothing of the others.
        match counts.max().filter(|(most, _)| *most > 0 || gap.is_empty()) {
            Some((most, at)) => Fact {
                label: label.into(),
                value: cost::figure(matrix.is_partial(at), Some(most), format).into(),
                note: safe!("in {}", matrix.columns[at].harness.name),
            },
            None => Fact {
                label: label.into(),
                value: known(None).into(),
                note: "unknown until servers are listed".into(),
            },
        }
    };
    vec![
        Fact {
            label: "Servers that load".into(),
            value: number(loading).into(),
            note: safe!("of {} configured{}", number(matrix.rows.len()), gap),
        },
        most("Most tools", |cost| cost.tools, number as fn(usize) -> Safe),
        most("Most tokens in every request", |cost| cost.tokens, estimate),
        Fact {
            label: "Findings for you".into(),
            value: number(for_user.len()).into(),
            note: if for_user.is_empty() {
                "in what was checked".into()
            } else {
                findings::tally(for_user)
            },
        },
    ]
}

fn user_findings(page: &mut Page, report: &Installed, found: &[Finding]) {
    page.heading("Findings");
    let unchecked = report.harnesses.values().any(|row| row.missing > 0);
    page.note([
        found.is_empty().then(|| "Nothing was found for you to mend.".into()),
        unchecked.then(|| "The tools of servers that were not listed were not checked.".into()),
        findings::ignored(report.verdict.ignored),
        (!found.is_empty()).then(|| "`toolscore rules ID` explains a rule.".into()),
    ]);
    if !found.is_empty() {
        page.blocks.push(Part::Folds(folds(report, found, true)));
    }
}

fn folds(report: &Installed, found: &[Finding], opens_first: bool) -> Vec<Fold> {
    let fold = |(rank, group): (usize, &Vec<&Finding>)| {
        let first = group[0];
        let servers: IndexSet<Safe> =
            group.iter().filter_map(|finding| Some(finding.server.as_ref()?.cut(40))).collect();
        let servers = some_of(&Vec::from_iter(servers), 3);
        let within = if servers.is_empty() { servers } else { safe!(" in {}", servers) };
        let head = findings::severity(first.severity).then(" ").then(Tone::Strong.of(&first.rule));
        let count = counted(group.len(), "finding");
        Fold {
            head: head.then(Tone::Muted.of(safe!(" · {}{}", count, within))),
            open: opens_first && (first.severity == Severity::High || rank < OPEN_KINDS),
            items: group.iter().map(|member| finding(report, member)).collect(),
        }
    };
    Finding::ranked(found).iter().enumerate().map(fold).collect()
}

fn finding(report: &Installed, finding: &Finding) -> Item {
    let subject = Safe::join(finding.server.iter().chain(&finding.tool), "/");
    let harness = finding.harness.as_ref().map(harness_name);
    let place = finding.path.as_ref().map(|path| report.machine.folders.line(path, finding.line));
    let about = Safe::join(harness.into_iter().chain(place), " · ");
    Item::new(Tone::Strong.of(subject).then(" ").then(Tone::Muted.of(about)))
        .detail(safe!("{}.", finding.message.capitalized()))
        .detail(Tone::Good.of("Fix: ").then(safe!("{}.", finding.fix)))
}

fn coverage(report: &Installed, row: &HarnessRow) -> Fold {
    let evidence = match &row.checked_against {
        Some(version) => safe!(" · checked against {}", version),
        None => " · modelled from documents only".into(),
    };
    let folder =
        if row.started_in_empty_folder { " · servers started in an empty folder" } else { "" };
    let paths = |found: bool| {
        let places = row.searched.iter().filter(|place| place.found == found);
        let paths = places.map(|place| report.machine.folders.short(&place.path));
        paths.map(|path| safe!("`{}`", path)).collect()
    };
    let note = "Its servers started in an empty folder, for lack of stored trust in this project \
                 (`--allow-project` lifts that).";
    let notes = row
        .assumptions
        .iter()
        .chain(&row.notes)
        .cloned()
        .chain(row.started_in_empty_folder.then(|| note.into()));
    let item = |label: &'static str, texts: Vec<Safe>, separator| {
        (!texts.is_empty())
            .then(|| Item::new(Tone::Muted.of(label).then(Safe::join(texts, separator))))
    };
    let items = [
        item("Notes: ", notes.collect(), " "),
        item("No file shows: ", row.blind_spots.clone(), "; "),
        item("Found: ", paths(true), " "),
        item("Not found: ", paths(false), " "),
    ];
    Fold {
        head: Tone::Strong.of(&row.name).then(Tone::Muted.of(safe!("{}{}", evidence, folder))),
        open: report.servers.is_empty(),
        items: items.into_iter().flatten().collect(),
    }
}
