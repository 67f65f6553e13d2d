//! What the user should do next, the most worthwhile first.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use crate::base::prose::{counted, harness_name, number, pasted, rounded, some_of};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Finding;
use crate::judge::rule::Severity;
use crate::render::doc::{Item, Line, Tone};
use crate::render::findings;
use crate::report::installed::matrix::{Matrix, Standing};
use crate::report::installed::{EntryRow, Installed, Status, Transport};

/// How many steps a report shows.
pub const SHOWN: usize = 5;
/// A server that costs fewer tokens in every request is not worth a step.
const COSTLY_TOKENS: usize = 2000;

struct Step {
    worth: Worth,
    item: Item,
}

/// What a step gains, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// A harness starts again.
    Harness,
    Server,
    HighFinding,
    Trust,
    /// The report gets the costs that it lacks.
    Figures,
    Tokens,
    MediumFinding,
    /// The report covers a server that toolscore could not list.
    Coverage,
    LowFinding,
}

struct Adviser<'r> {
    report: &'r Installed,
    matrix: &'r Matrix<'r>,
}

pub fn all(report: &Installed, matrix: &Matrix) -> Vec<Item> {
    let adviser = Adviser { report, matrix };
    let mut steps: Vec<Step> = adviser.entry_steps().chain(adviser.finding_steps()).collect();
    steps.extend(adviser.launch_step().into_iter().chain(adviser.cost_step()));
    steps.sort_by_key(|step| step.worth);
    steps.into_iter().map(|step| step.item).collect()
}

impl Adviser<'_> {
    /// Nobody should be advised to trust their whole home folder.
    fn is_at_home(&self) -> bool {
        self.report.machine.folders.project == self.report.machine.folders.home
    }

    /// One step for all the entries that have the same problem.
    fn entry_steps(&self) -> impl Iterator<Item = Step> {
        let mut alike: IndexMap<_, Vec<&EntryRow>> = IndexMap::new();
        for entry in self.matrix.entries() {
            let key = match Standing::of(entry) {
                standing @ (Standing::Fails | Standing::NeedsLogin) => {
                    (standing, Some(&entry.name), problem(entry).0)
                }
                Standing::Untrusted if self.is_at_home() => (Standing::Untrusted, None, None),
                standing @ (Standing::Untrusted | Standing::Unapproved) => {
                    (standing, Some(&entry.harness), None)
                }
                Standing::Skipped => (Standing::Skipped, None, entry.fix.as_ref()),
                _ => continue,
            };
            alike.entry(key).or_default().push(entry);
        }
        alike.into_iter().map(|((standing, ..), entries)| self.entry_step(standing, &entries))
    }

    fn entry_step(&self, standing: Standing, entries: &[&EntryRow]) -> Step {
        let first = entries[0];
        let distinct = |part: fn(&EntryRow) -> Safe| {
            Vec::from_iter(entries.iter().copied().map(part).collect::<IndexSet<_>>())
        };
        let names = distinct(|entry| entry.name.cut(40));
        let harnesses = some_of(&distinct(|entry| harness_name(&entry.harness)), 3);
        let servers =
            if names.len() > 2 { counted(names.len(), "server") } else { some_of(&names, 2) };
        let (reason, fix) = problem(first);
        let reason = reason.cloned().unwrap_or_default();
        let failed = if first.past_failure().is_some() { "failed" } else { "fails" };
        let (worth, head) = match standing {
            Standing::Fails => {
                (Worth::Server, safe!("{} {} in {}: {}.", servers, failed, harnesses, reason))
            }
            Standing::Untrusted if self.is_at_home() => {
                let head = safe!("The home folder is not trusted in {}.", harnesses);
                let item = Item::new(head).detail(edit(
                    &"Run toolscore in a project, or add `--include-unapproved`".into(),
                    None,
                ));
                return Step { worth: Worth::Trust, item };
            }
            Standing::Untrusted => (
                Worth::Trust,
                safe!("{} does not load {} until you trust this folder.", harnesses, servers),
            ),
            Standing::Unapproved => {
                (Worth::Trust, safe!("{} waits for your approval of {}.", harnesses, servers))
            }
            Standing::NeedsLogin => {
                (Worth::Coverage, safe!("{} asks for a login, so its cost is not known.", servers))
            }
            _ => (Worth::Coverage, safe!("toolscore skipped {}: {}.", servers, reason)),
        };
        let item = match (fix, standing) {
            (Some(fix), Standing::Fails) => {
                let own = || self.report.machine.folders.line(&first.config_path, first.line);
                let closer = first.cause.as_ref().and_then(|cause| cause.at.as_ref());
                let place = closer.map_or_else(own, |at| self.report.machine.folders.place(at));
                Item::new(head).detail(edit(fix, Some(place)))
            }
            (Some(fix), _) => Item::new(head).detail(edit(fix, None)),
            (None, _) => {
                Item::new(head).detail(command(safe!("why {} --launch", pasted(&first.name))))
            }
        };
        Step { worth, item: item.verbatim(first.evidence.as_ref().map(|line| line.cut(150))) }
    }

    /// One step for each kind of finding that concerns the user, unless an entry's step has its fix.
    fn finding_steps(&self) -> impl Iterator<Item = Step> {
        let failing = self.matrix.entries().filter(|entry| Standing::of(entry) == Standing::Fails);
        let said: HashSet<_> = failing.map(|entry| (Some(&entry.name), problem(entry).1)).collect();
        let is_shown = |id: &Safe| self.matrix.columns.iter().any(|column| column.id == id);
        let open = self.report.verdict.findings.iter().filter(|finding| {
            finding.is_for_user()
                && finding.severity > Severity::Info
                && (finding.severity == Severity::High
                    || finding.harness.as_ref().is_none_or(is_shown))
                && !said.contains(&(finding.server.as_ref(), Some(&finding.fix)))
        });
        let open: Vec<Finding> = open.cloned().collect();
        let groups = findings::to_fix_first(&open);
        groups.iter().map(|group| self.finding_step(group)).collect::<Vec<_>>().into_iter()
    }

    fn finding_step(&self, group: &[&Finding]) -> Step {
        let first = group[0];
        let refuses =
            |id: &Safe| self.report.harnesses.get(id).is_some_and(|row| row.refuses_to_start);
        let worth = match first.severity {
            Severity::High if first.harness.as_ref().is_some_and(refuses) => Worth::Harness,
            Severity::High => Worth::HighFinding,
            Severity::Medium => Worth::MediumFinding,
            Severity::Low | Severity::Info => Worth::LowFinding,
        };
        let subject =
            Safe::join(first.server.iter().chain(&first.tool).map(|name| name.cut(40)), "/");
        let head = match subject.is_empty() {
            true => safe!("{}.", first.message.capitalized()),
            false => safe!("{}: {}.", subject, first.message),
        };
        let more = (group.len() > 1).then(|| safe!(" {} more like it.", number(group.len() - 1)));
        let place =
            first.path.as_ref().map(|path| self.report.machine.folders.line(path, first.line));
        let head = Line::from(head).then(Tone::Muted.of(more.unwrap_or_default()));
        Step { worth, item: Item::new(head).detail(edit(&first.fix, place)) }
    }

    /// Where a launch would give costs that the report lacks.
    fn launch_step(&self) -> Option<Step> {
        let is_open = |entry: &EntryRow| {
            Standing::of(entry) == Standing::Unlaunched && entry.status == Status::NotLaunched
        };
        let open = || self.matrix.entries().filter(|entry| is_open(entry));
        let rows = self.matrix.rows.iter().filter(|row| row.entries().any(is_open)).count();
        let is_local = |entry: &EntryRow| entry.transport == Some(Transport::Stdio);
        // An entry with a reason is one that a launch would skip.
        let startable = || open().filter(|entry| entry.reason.is_none());
        let (flags, effect) = match (startable().any(is_local), !startable().all(is_local)) {
            (true, false) => ("--launch", "starts the local servers"),
            (true, true) => ("--launch", "starts the local ones; add `--remote` for the rest"),
            (false, true) => ("--launch --remote", "also contacts remote servers"),
            (false, false) => return None,
        };
        let head = safe!("The cost of {} is not known yet.", counted(rows, "server"));
        let item = Item::new(head).detail(command(flags.into()).then(safe!(" {}.", effect)));
        Some(Step { worth: Worth::Figures, item })
    }

    /// The server that costs most in every request.
    fn cost_step(&self) -> Option<Step> {
        let costs =
            self.matrix.entries().filter_map(|entry| Some((entry.spending()?.tokens, entry)));
        let (tokens, entry) = costs.max_by_key(|(tokens, _)| *tokens)?;
        let (name, harness) = (entry.name.cut(40), harness_name(&entry.harness));
        let (cost, tools) = (rounded(tokens), counted(entry.spending()?.tools, "tool"));
        let head =
            safe!("{} costs {} about {} tokens a request, for {}.", name, harness, cost, tools);
        let item =
            Item::new(head).detail(command("usage".into()).then(" shows whether it is used."));
        (tokens >= COSTLY_TOKENS).then_some(Step { worth: Worth::Tokens, item })
    }
}

/// Why an entry fails or was not listed, and the fix: from this run, or else as remembered.
fn problem(entry: &EntryRow) -> (Option<&Safe>, Option<&Safe>) {
    match entry.past_failure() {
        Some(failure) => (Some(&failure.message), failure.fix.as_ref()),
        None => (entry.failure(), entry.fix.as_ref()),
    }
}

fn edit(fix: &Safe, place: Option<Safe>) -> Line {
    let place = place.map(|place| safe!(" ({})", place)).unwrap_or_default();
    Tone::Strong.of(fix).then(Tone::Muted.of(place)).then(".")
}

fn command(arguments: Safe) -> Line {
    Tone::Strong.of(safe!("`toolscore {}`", arguments))
}
