//! The HTML page of an `installed` report, which shows more than the text view can.

mod cost;
mod servers;
mod tools;

use indexmap::IndexSet;

use crate::base::prose::estimate;
use crate::base::prose::{counted, harness_name, known, number, some_of};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Finding;
use crate::judge::rule::Severity;
use crate::render::doc::{Item, Tone};
use crate::render::findings;
use crate::render::page::{Fact, Fold, Page, Part};
use crate::report::installed::{EntryRow, HarnessRow, Installed, Status};

/// Besides the high ones, this many kinds of finding are open from the start.
const OPEN_KINDS: usize = 3;

pub fn layout(report: &Installed) -> Page {
    let mut page = Page::default();
    let machine = &report.machine;
    page.paragraph(Tone::Strong.of(&report.headline));
    let about = [&machine.id, &machine.folders.project, &report.generated_at];
    page.paragraph(Tone::Muted.of(Safe::join(about, " · ")));
    findings::gates(&mut page, &report.verdict.gates);
    if !report.servers.is_empty() {
        page.blocks.push(Part::Facts(facts(report)));
        cost::section(&mut page, report);
        servers::matrix(&mut page, report);
        servers::not_listed(&mut page, report);
    }
    all_findings(&mut page, report);
    tools::section(&mut page, report);
    servers::entries(&mut page, report);
    page.heading("Coverage");
    page.paragraph(
        Tone::Muted.of("Where toolscore looked for each harness, and what it cannot see."),
    );
    let folds = report.harnesses.values().map(|row| coverage(report, row));
    page.blocks.push(Part::Folds(folds.collect()));
    page
}

fn facts(report: &Installed) -> Vec<Fact> {
    let loading = report.servers.iter().filter(|server| server.loads()).count();
    let is_unlisted = |entry: &EntryRow| entry.enabled && entry.status != Status::Listed;
    let unlisted =
        report.servers.iter().filter(|server| server.configured_in.iter().any(is_unlisted));
    let gap = match unlisted.count() {
        _ if !report.request.launch => "; none launched".into(),
        0 => Safe::default(),
        count => safe!("; {} not listed", number(count)),
    };
    let most = |label: &'static str, count: fn(&HarnessRow) -> Option<usize>, format| {
        // A harness without servers has a true zero, which says nothing of the others.
        let rows = report.harnesses.values().filter(|row| row.servers != Some(0) || loading == 0);
        let top = rows.filter(|row| count(row).is_some()).max_by_key(|row| count(row));
        Fact {
            label: label.into(),
            value: top.map_or(known(None), |row| cost::figure(row, count(row), format)).into(),
            note: top
                .map_or("unknown until servers are listed".into(), |row| safe!("in {}", row.name)),
        }
    };
    let all = &report.verdict.findings;
    vec![
        Fact {
            label: "Servers that load".into(),
            value: number(loading).into(),
            note: safe!("of {} configured{}", number(report.servers.len()), gap),
        },
        most("Most tools", |row| row.tools, number as fn(usize) -> Safe),
        most("Most tokens in every request", |row| row.tokens, estimate),
        Fact {
            label: "Findings".into(),
            value: number(all.len()).into(),
            note: if all.is_empty() { "in what was checked".into() } else { findings::tally(all) },
        },
    ]
}

fn all_findings(page: &mut Page, report: &Installed) {
    page.heading("Findings");
    let groups = Finding::ranked(&report.verdict.findings);
    let unchecked = report.harnesses.values().any(|row| row.missing > 0);
    page.note([
        groups.is_empty().then(|| "Nothing was found.".into()),
        unchecked.then(|| "The tools of servers that were not listed were not checked.".into()),
        findings::ignored(report.verdict.ignored),
        (!groups.is_empty()).then(|| "`toolscore rules ID` explains a rule.".into()),
    ]);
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
            open: first.severity == Severity::High || rank < OPEN_KINDS,
            items: group.iter().map(|member| finding(report, member)).collect(),
        }
    };
    if !groups.is_empty() {
        page.blocks.push(Part::Folds(groups.iter().enumerate().map(fold).collect()));
    }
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
