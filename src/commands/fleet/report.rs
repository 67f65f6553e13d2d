//! The report of `fleet`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::tokens::Basis;
use crate::base::prose::{counted, listed, number};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Gate;
use crate::judge::rule::Severity;
use crate::judge::rules::policy::Breach;
use crate::report::installed::State;

/// What the reports of many machines say together. One report counts for each machine, user and
/// project: the newest complete one, or failing that the newest.
#[derive(Serialize, JsonSchema)]
pub struct Fleet {
    pub schema_version: u32,
    pub headline: Safe,
    pub summary: Summary,
    /// `--server`, which narrows `servers`, `tool_drift` and `breaches`, and fills `matches`.
    pub server_pattern: Option<Safe>,
    /// The most widespread first.
    pub servers: Vec<ServerRow>,
    /// Every entry that `--server` matches or may match, those that load first.
    pub matches: Vec<Match>,
    /// Identities with entries that `--server` does not match, but may have been meant to.
    pub related: Vec<Safe>,
    pub tool_drift: Vec<ToolDrift>,
    /// They are also among the findings, as `server-not-allowed`.
    pub breaches: Vec<BreachRow>,
    /// The most severe first.
    pub findings: Vec<RuleRow>,
    pub token_load: Vec<TokenLoad>,
    pub stale: Vec<ReportRef>,
    pub incomplete: Vec<ReportRef>,
    pub unreadable: Vec<Unreadable>,
    /// How many findings the policy's ignores removed.
    pub ignored: usize,
    /// How many the machines' own policies had left out of their reports.
    pub ignored_on_machines: usize,
    /// The policy file in force.
    pub policy: Option<Safe>,
    pub gates: Vec<Gate>,
}

#[derive(Serialize, JsonSchema)]
pub struct Summary {
    pub machines: usize,
    /// Machines with a report that counts and is older than `--stale-after`.
    pub stale: usize,
    /// Machines with a report that counts and is not complete.
    pub incomplete: usize,
    /// Reports that are torn, foreign or newer, and files that could not be read.
    pub unreadable: usize,
    /// Those that count.
    pub reports: usize,
    /// Those of them that `--only` or `--harness` narrowed.
    pub narrowed: usize,
    /// Those that gave way to another. Copies are not counted.
    pub superseded: usize,
    /// Files in the folders that end in neither .json nor .jsonl, and links to folders.
    pub skipped: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "FleetServer")]
pub struct ServerRow {
    /// The public identity, or `unknown:` and the name.
    pub identity: Safe,
    pub names: Vec<Safe>,
    /// On how many a harness loads it. The harnesses and versions are of those.
    pub machines: usize,
    /// On how many it has an entry, loaded or not.
    pub configured_on: usize,
    pub harnesses: Vec<HarnessCount>,
    pub versions: Vec<VersionCount>,
}

#[derive(Serialize, JsonSchema)]
pub struct HarnessCount {
    pub harness: Safe,
    pub machines: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct VersionCount {
    /// The one asked for, else the one that the server gave.
    pub version: Option<Safe>,
    pub machines: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Match {
    #[serde(flatten)]
    pub report: ReportRef,
    pub stale: bool,
    /// False if `--server` names a version, and the entry pins none: it may run that one.
    pub certain: bool,
    pub identity: Safe,
    pub version: Option<Safe>,
    /// The entry asks for one release. If not, `version` is a range, or the server's own word.
    pub pinned: bool,
    pub harness: Safe,
    pub name: Safe,
    pub enabled: bool,
    pub state: State,
    pub config_path: Safe,
    pub line: Option<u32>,
}

/// One release of a package that gives one harness different tools on different machines.
#[derive(Serialize, JsonSchema)]
pub struct ToolDrift {
    pub identity: Safe,
    pub version: Safe,
    /// The server's own, without paths.
    pub arguments: Safe,
    pub harness: Safe,
    /// The commonest first. Each is compared with that one.
    pub variants: Vec<Variant>,
}

#[derive(Serialize, JsonSchema)]
pub struct Variant {
    /// A hash of the whole definitions.
    pub tools_id: Safe,
    pub tools: usize,
    pub added: Vec<Safe>,
    pub removed: Vec<Safe>,
    pub changed: Vec<Safe>,
    pub machines: usize,
    pub machine_ids: Vec<Safe>,
}

#[derive(Serialize, JsonSchema)]
pub struct BreachRow {
    pub identity: Safe,
    pub version: Option<Safe>,
    pub breach: Breach,
    pub machines: usize,
    pub machine_ids: Vec<Safe>,
}

/// The findings of one rule at one severity.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "FleetFinding")]
pub struct RuleRow {
    pub rule: Safe,
    pub severity: Severity,
    /// The rule's own summary; null, as is the fix, for a rule that this toolscore does not know.
    pub message: Option<Safe>,
    pub fix: Option<Safe>,
    pub count: usize,
    pub machines: usize,
    pub machine_ids: Vec<Safe>,
}

/// Tokens in every request, over the reports in which the harness loads a server. Percentiles are
/// by nearest rank, and null if nothing was measured.
#[derive(Serialize, JsonSchema)]
pub struct TokenLoad {
    pub harness: Safe,
    /// A harness has a row for each basis; null if nothing was measured. Reports without a figure
    /// are counted in its row whose basis is first by name.
    pub token_basis: Option<Basis>,
    /// Reports that have a figure.
    pub measured: usize,
    /// Those of them whose figure leaves out a server.
    pub partial: usize,
    /// Reports that have none, such as static ones.
    pub unmeasured: usize,
    pub median: Option<usize>,
    pub p95: Option<usize>,
    pub worst: Option<usize>,
    pub worst_machine: Option<Safe>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReportRef {
    pub machine: Safe,
    pub user: Safe,
    pub project: Safe,
    pub generated_at: Safe,
}

/// The reports of one file that are unreadable for one cause.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Unreadable {
    pub path: Safe,
    /// Where the first of them starts.
    pub line: usize,
    pub cause: Safe,
    pub count: usize,
}

impl Fleet {
    pub fn with_headline(self) -> Self {
        let all = counted(self.summary.machines, "machine");
        let loading = self.servers.iter().filter(|server| server.machines > 0).count();
        let answer = match &self.server_pattern {
            Some(pattern) => {
                let running = |certain: bool| -> BTreeSet<&Safe> {
                    let entries = self
                        .matches
                        .iter()
                        .filter(|entry| entry.enabled && entry.certain == certain);
                    entries.map(|entry| &entry.report.machine).collect()
                };
                let sure = running(true);
                let maybe = match running(false).difference(&sure).count() {
                    0 => Safe::default(),
                    more => safe!(", and may on {} more, where it is not pinned", number(more)),
                };
                safe!("`{}` loads on {} of {}{}", pattern, number(sure.len()), all, maybe)
            }
            None => {
                let verb = if self.summary.machines == 1 { "loads" } else { "load" };
                let high = self.findings.iter().filter(|row| row.severity == Severity::High);
                let high = counted(high.map(|row| row.count).sum(), "high finding");
                safe!("{} {} {}, with {}", all, verb, counted(loading, "MCP server"), high)
            }
        };
        let gaps = self.summary.gaps().map(|gaps| safe!("; {}", gaps)).unwrap_or_default();
        Self { headline: safe!("{}{}.", answer, gaps), ..self }
    }
}

impl Summary {
    /// Says how many reports are stale, incomplete or unreadable, if any are.
    pub fn gaps(&self) -> Option<Safe> {
        let gaps = [
            (self.stale, "machine", "stale"),
            (self.incomplete, "machine", "incomplete"),
            (self.unreadable, "report", "unreadable"),
        ];
        let present = gaps.into_iter().filter(|(count, ..)| *count > 0);
        let clauses = present.map(|(count, noun, state)| {
            safe!("{} {} {}", counted(count, noun), if count == 1 { "is" } else { "are" }, state)
        });
        Some(listed(&clauses.collect::<Vec<_>>())).filter(|text| !text.is_empty())
    }
}

impl Unreadable {
    pub fn new(path: Safe, line: usize, cause: Safe) -> Self {
        Self { path, line, cause, count: 1 }
    }
}
