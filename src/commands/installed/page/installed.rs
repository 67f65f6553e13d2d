//! The page of an `installed` report.

use indexmap::IndexSet;

use super::{cost, servers, tools};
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
    let project = machine.folders.project.clone();
    page.paragraph(Tone::Muted.of(safe!("{} · {} · {}", machine.id, project, report.generated_at)));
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
    page.blocks
        .push(Part::Folds(report.harnesses.values().map(|it| coverage(report, it)).collect()));
    page
}

fn facts(report: &Installed) -> Vec<Fact> {
    let loading = report.servers.iter().filter(|server| server.loads()).count();
    let unlisted = |entry: &EntryRow| entry.enabled && entry.status != Status::Listed;
    let gap = match report.servers.iter().filter(|it| it.configured_in.iter().any(unlisted)).count()
    {
        _ if !report.request.launch => "; none launched".into(),
        0 => Safe::default(),
        count => safe!("; {} not listed", number(count)),
    };
    let most = |label: &'static str, count: fn(&HarnessRow) -> Option<usize>| {
        // A harness without servers has a true zero, which says nothing of the others.
        let rows = report.harnesses.values().filter(|row| row.servers != Some(0) || loading == 0);
        let top = rows.filter(|row| count(row).is_some()).max_by_key(|row| count(row));
        Fact {
            label: label.into(),
            value: top.map_or(known(None), |row| cost::figure(row, count(row))).into(),
            note: top
                .map_or("unknown until servers are listed".into(), |it| safe!("in {}", it.name)),
        }
    };
    let all = &report.verdict.findings;
    vec![
        Fact {
            label: "Servers that load".into(),
            value: number(loading).into(),
            note: safe!("of {} configured{}", number(report.servers.len()), gap),
        },
        most("Most tools", |row| row.tools),
        most("Most tokens in every request", |row| row.tokens),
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
    let sentences = [
        groups.is_empty().then(|| "Nothing was found.".into()),
        unchecked.then(|| "The tools of servers that were not listed were not checked.".into()),
        findings::ignored(report.verdict.ignored),
        (!groups.is_empty()).then(|| "`toolscore rules ID` explains a rule.".into()),
    ];
    page.paragraph(Tone::Muted.of(Safe::join(sentences.into_iter().flatten(), " ")));
    let fold = |(rank, group): (usize, &Vec<&Finding>)| {
        let first = group.first()?;
        let servers: IndexSet<Safe> =
            group.iter().filter_map(|it| Some(it.server.as_ref()?.cut(40))).collect();
        let servers = some_of(&Vec::from_iter(servers), 3);
        let within = if servers.is_empty() { servers } else { safe!(" in {}", servers) };
        let head = findings::severity(first.severity).then(" ").then(Tone::Strong.of(&first.rule));
        Some(Fold {
            head: head.then(Tone::Muted.of(safe!(
                " · {}{}",
                counted(group.len(), "finding"),
                within
            ))),
            open: first.severity == Severity::High || rank < OPEN_KINDS,
            items: group.iter().map(|it| finding(report, it)).collect(),
        })
    };
    if !groups.is_empty() {
        page.blocks.push(Part::Folds(groups.iter().enumerate().filter_map(fold).collect()));
    }
}

fn finding(report: &Installed, finding: &Finding) -> Item {
    let subject = Safe::join(finding.server.iter().chain(&finding.tool), "/");
    let harness = finding.harness.as_ref().map(harness_name);
    let place = finding.path.as_ref().map(|it| report.machine.folders.line(it, finding.line));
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
    let guard =
        if row.started_in_empty_folder { " · servers started in an empty folder" } else { "" };
    let paths = |found: bool| {
        let places = row.searched.iter().filter(|place| place.found == found);
        places.map(|it| safe!("`{}`", report.machine.folders.short(&it.path))).collect::<Vec<_>>()
    };
    let moved = "Its servers started in an empty folder, for lack of stored trust in this project \
                 (`--allow-project` lifts that).";
    let notes = row.notes.iter().cloned().chain(row.started_in_empty_folder.then(|| moved.into()));
    let parts = [
        ("Notes: ", notes.collect(), " "),
        ("No file shows: ", row.blind_spots.clone(), "; "),
        ("Found: ", paths(true), " "),
        ("Not found: ", paths(false), " "),
    ];
    let items = parts.into_iter().filter(|(_, texts, _)| !texts.is_empty());
    let item = |(label, texts, separator): (&'static str, Vec<Safe>, &'static str)| {
        Item::new(Tone::Muted.of(label).then(Safe::join(texts, separator)))
    };
    Fold {
        head: Tone::Strong.of(&row.name).then(Tone::Muted.of(safe!("{}{}", evidence, guard))),
        open: report.servers.is_empty(),
        items: items.map(item).collect(),
    }
}
