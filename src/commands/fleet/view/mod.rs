//! The layout of a `fleet` report.

mod matches;

use super::report::{BreachRow, Fleet, ReportRef, ServerRow, ToolDrift, Unreadable, Variant};
use crate::audit::tokens::Basis;
use crate::base::prose::{counted, estimate, harness_name, number, some_of};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Gate;
use crate::judge::rules::policy::Breach;
use crate::render::common::ESTIMATES;
use crate::render::doc::{Column, Doc, Item, Line, Tone};
use crate::render::{Detail, Format, Report, findings};

/// Names come from reports, so they may be of any length.
const NAME_CHARACTERS: usize = 80;

impl Report for Fleet {
    const FORMATS: &[Format] =
        &[Format::Text, Format::Markdown, Format::Json, Format::Html, Format::Ndjson];

    fn view(&self, detail: Detail) -> Doc {
        let mut layout = Layout { doc: Doc::default(), fleet: self, detail };
        layout.doc.paragraph(Tone::Strong.of(&self.headline));
        layout.servers();
        layout.matches();
        layout.related();
        layout.breaches();
        layout.drift();
        if self.server_pattern.is_none() {
            layout.findings();
            layout.token_load();
        }
        layout.gaps();
        layout.footer();
        findings::gates(&mut layout.doc, self.gates());
        layout.doc
    }

    fn gates(&self) -> &[Gate] {
        &self.gates
    }
}

impl Unreadable {
    pub fn describe(&self) -> Safe {
        let line = if self.line > 1 { safe!(":{}", self.line) } else { Safe::default() };
        let more = (self.count > 1).then(|| safe!(" and {} more in it", number(self.count - 1)));
        safe!("{}{}{}: {}", self.path, line, more.unwrap_or_default(), self.cause)
    }
}

struct Layout<'f> {
    doc: Doc,
    fleet: &'f Fleet,
    detail: Detail,
}

impl Layout<'_> {
    /// Writes a heading unless there are no rows, and returns the rows to show.
    fn section<'r, T>(&mut self, title: &'static str, rows: &'r [T], usual: usize) -> &'r [T] {
        let shown = self.detail.first(usual, rows);
        if shown.len() < rows.len() {
            self.doc.heading(safe!("{} ({} of {})", title, shown.len(), number(rows.len())));
        } else if !rows.is_empty() {
            self.doc.heading(title);
        }
        shown
    }

    /// Even a verbose report names only some machines. JSON has them all.
    fn names(&self, names: &[Safe]) -> Safe {
        let shown = if self.detail.is_all() { 20 } else { 2 };
        some_of(&Vec::from_iter(names.iter().map(short)), shown)
    }

    fn servers(&mut self) {
        let (limit, is_all) = (self.detail.limit(3), self.detail.is_all());
        let row = |server: &ServerRow| {
            let versions = server.versions.iter().map(|count| match server.versions.len() {
                1 => version(&count.version),
                _ => safe!("{}×{}", version(&count.version), number(count.machines)),
            });
            let versions = match server.machines {
                0 => Tone::Muted.of(safe!("on {}, not loaded", number(server.configured_on))),
                _ => some_of(&Vec::from_iter(versions), limit).into(),
            };
            let harnesses = server.harnesses.iter().map(|count| harness(&count.harness));
            let harnesses =
                if is_all { Safe::join(harnesses, ", ") } else { number(harnesses.len()) };
            let (identity, machines) = (short(&server.identity), number(server.machines));
            vec![identity.into(), machines.into(), harnesses.into(), versions]
        };
        let rows = self.section("Servers", &self.fleet.servers, 15).iter().map(row);
        let [server, versions] = ["Server", "Versions"].map(Column::text);
        let harnesses = Column { title: "Harnesses".into(), numeric: !is_all };
        self.doc.table(vec![server, Column::number("Machines"), harnesses, versions], rows);
    }

    fn breaches(&mut self) {
        let rows = self.section("Policy breaches", &self.fleet.breaches, 3);
        let item = |row: &BreachRow| {
            let word = if row.breach == Breach::Denied { "denied" } else { "not allowed" };
            let at = row.version.as_ref().map(|version| safe!("@{}", short(version)));
            let software = safe!("{}{}", short(&row.identity), at.unwrap_or_default());
            let on = self.names(&row.machine_ids);
            Item::new(Tone::Bad.of(word).then(safe!(" {} on {}", software, on)))
        };
        self.doc.list(rows.iter().map(item).collect::<Vec<_>>());
    }

    fn drift(&mut self) {
        let rows = self.section("One version, different tools", &self.fleet.tool_drift, 1);
        let item = |row: &ToolDrift| {
            let usual =
                counted(row.variants.first().map_or(0, |variant| variant.machines), "machine");
            let package =
                safe!("{}@{} {}", short(&row.identity), short(&row.version), short(&row.arguments));
            let package = package.slice(str::trim_end);
            let others = row.variants.iter().skip(1);
            Item::new(safe!("{} in {}, compared with {}:", package, harness(&row.harness), usual))
                .details(others.take(self.detail.limit(1)).map(|variant| self.difference(variant)))
        };
        self.doc.list(rows.iter().map(item).collect::<Vec<_>>());
    }

    fn difference(&self, variant: &Variant) -> Safe {
        let kinds =
            [("adds", &variant.added), ("lacks", &variant.removed), ("changes", &variant.changed)];
        let present = kinds.into_iter().filter(|(_, tools)| !tools.is_empty());
        let clauses = present.map(|(verb, tools)| safe!("{} {}", verb, self.names(tools)));
        let clauses = Some(Safe::join(clauses, "; ")).filter(|text| !text.is_empty());
        let clauses = clauses.unwrap_or_else(|| "repeats its tools differently".into());
        safe!("on {} it {}.", self.names(&variant.machine_ids), clauses)
    }

    fn findings(&mut self) {
        let shown = self.section("Findings", &self.fleet.findings, 5);
        let rows = shown.iter().map(|row| {
            let example = if self.detail.is_all() { 5 } else { 1 };
            vec![
                findings::severity(row.severity),
                short(&row.rule).into(),
                number(row.count).into(),
                number(row.machines).into(),
                Safe::join(row.machine_ids.iter().take(example).map(short), ", ").into(),
            ]
        });
        let [severity, rule, example] = ["Severity", "Rule", "Such as"].map(Column::text);
        let [count, machines] = ["Findings", "Machines"].map(Column::number);
        self.doc.table(vec![severity, rule, count, machines, example], rows);
    }

    fn token_load(&mut self) {
        let loads = &self.fleet.token_load;
        if loads.iter().all(|load| load.measured == 0) {
            return;
        }
        let rows = self.section("Tokens in every request", loads, 5).iter().map(|load| {
            let measured =
                safe!("{} of {}", number(load.measured), number(load.measured + load.unmeasured));
            let [median, p95, worst] = [load.median, load.p95, load.worst].map(estimate);
            let machine = load.worst_machine.as_ref().map(short).unwrap_or_default();
            let basis = load.token_basis.map_or("", Basis::label).into();
            [harness(&load.harness), basis, measured, median, p95, worst, machine]
                .map(Line::from)
                .into()
        });
        let numbers = ["Reports", "Median", "95th", "Worst"].map(Column::number);
        let columns = ["Harness", "Counted for"].map(Column::text).into_iter().chain(numbers);
        self.doc.table(columns.chain([Column::text("Worst on")]).collect(), rows);
    }

    fn gaps(&mut self) {
        let fleet = self.fleet;
        let mut items = self.reports("stale", &fleet.stale);
        items.extend(self.reports("incomplete", &fleet.incomplete));
        let shown = self.detail.first(2, &fleet.unreadable);
        let rest = fleet.unreadable.len() - shown.len();
        let more = (rest > 0).then(|| safe!("and {} more", number(rest)));
        items.extend(
            shown.iter().map(Unreadable::describe).chain(more).map(|text| gap("unreadable", text)),
        );
        self.doc.section("Not known in full", items);
    }

    fn reports(&self, word: &'static str, reports: &[ReportRef]) -> Vec<Item> {
        if self.detail.is_all() {
            let describe = |report: &ReportRef| {
                let [machine, user] = [&report.machine, &report.user].map(short);
                safe!(
                    "{} ({}, {}), from {}",
                    machine,
                    user,
                    report.project.cut(200),
                    report.generated_at
                )
            };
            return reports.iter().map(|report| gap(word, describe(report))).collect();
        }
        let mut machines: Vec<Safe> = reports.iter().map(|report| report.machine.clone()).collect();
        machines.dedup();
        (!machines.is_empty()).then(|| gap(word, self.names(&machines))).into_iter().collect()
    }

    fn footer(&mut self) {
        let (fleet, summary) = (self.fleet, &self.fleet.summary);
        let loads = || fleet.token_load.iter().filter(|_| fleet.server_pattern.is_none());
        let measured = loads().any(|load| load.measured > 0);
        let note = |count: usize, noun, rest: &'static str| {
            (count > 0).then(|| safe!("{} {}.", counted(count, noun), rest))
        };
        let sentences = [
            note(summary.superseded, "report", "gave way to newer or complete ones"),
            note(summary.narrowed, "report", "covered only some servers or harnesses"),
            note(summary.skipped, "file", "not named .json or .jsonl went unread"),
            findings::ignored(fleet.ignored),
            note(fleet.ignored_on_machines, "finding", "fell to the machines' own ignores"),
            measured.then(|| ESTIMATES.into()),
            (fleet.token_load.iter().any(|load| load.measured > 0)).then(|| {
                "Where nothing is pinned, a version is the server's own word, and often not its package's.".into()
            }),
            (summary.incomplete > 0).then(|| {
                "In an incomplete report a server was not listed or a file was unreadable.".into()
            }),
            note(loads().map(|load| load.partial).sum(), "figure", "left out a server"),
            (!measured && loads().next().is_some())
                .then(|| "Tools and tokens are unknown until machines run with --launch.".into()),
            Some(match (self.detail.is_all(), &fleet.server_pattern) {
                (true, _) => "`--json` names every machine.".into(),
                (false, Some(_)) if fleet.matches.is_empty() => {
                    "Without --server, it lists every server.".into()
                }
                (false, Some(_)) => "`--verbose` shows the rest, with projects and files.".into(),
                (false, None) => {
                    "`--verbose` shows the rest, and `--server GLOB` who runs one.".into()
                }
            }),
        ];
        self.doc.note(sentences);
    }
}

fn gap(word: &'static str, text: Safe) -> Item {
    Item::new(Tone::Warning.of(word).then(safe!(": {}", text)))
}

fn short(name: &Safe) -> Safe {
    name.cut(NAME_CHARACTERS)
}

fn version(version: &Option<Safe>) -> Safe {
    version.as_ref().map_or("?".into(), |version| version.cut(24))
}

fn harness(id: &Safe) -> Safe {
    short(&harness_name(id))
}
