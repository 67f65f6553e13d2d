//! The report of `installed --all-projects` and `--all-users`.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::prose::counted;
use crate::base::redact::{Safe, safe};
use crate::judge::policy::{Finding, Gate, GateKind, Verdict, findings_gate};
use crate::judge::rule::Severity;
use crate::report::SCHEMA_VERSION;
use crate::report::installed::Installed;

/// One report for each user and project, and what they add up to. `fleet` reads it.
#[derive(Serialize, JsonSchema)]
pub struct Survey {
    pub schema_version: u32,
    pub headline: Safe,
    pub complete: bool,
    pub servers: Vec<Spread>,
    /// Each finding once, and each gate's worst outcome.
    #[serde(flatten)]
    pub verdict: Verdict,
    pub reports: Vec<Installed>,
}

/// Where one server is configured.
#[derive(Default, Serialize, JsonSchema)]
pub struct Spread {
    pub name: Safe,
    pub identity: Option<Safe>,
    pub users: IndexSet<Safe>,
    /// Those in which it loads, as are the projects.
    pub harnesses: IndexSet<Safe>,
    pub projects: IndexSet<Safe>,
}

impl Survey {
    pub fn new(reports: Vec<Installed>, fail_on: Option<Severity>) -> Self {
        let servers = spreads(&reports);
        let complete = reports.iter().all(|report| report.complete);
        let users: IndexSet<&Safe> = reports.iter().map(|report| &report.machine.user).collect();
        let headline = safe!(
            "Across {} of {}, {} of {} configured can load.",
            counted(reports.len(), "project"),
            counted(users.len(), "user"),
            servers.iter().filter(|server| !server.projects.is_empty()).count(),
            counted(servers.len(), "MCP server"),
        );
        let verdict = verdict(&reports, fail_on, complete);
        Self { schema_version: SCHEMA_VERSION, headline, complete, servers, verdict, reports }
    }
}

fn spreads(reports: &[Installed]) -> Vec<Spread> {
    let mut spreads: IndexMap<_, Spread> = IndexMap::new();
    for report in reports {
        for server in &report.servers {
            let new = || Spread {
                name: server.name.clone(),
                identity: server.identity.clone(),
                ..Spread::default()
            };
            let spread = spreads.entry((&server.name, &server.identity)).or_insert_with(new);
            spread.users.insert(report.machine.user.clone());
            for entry in server.configured_in.iter().filter(|entry| entry.enabled) {
                spread.harnesses.insert(entry.harness.clone());
                spread.projects.insert(report.machine.folders.project.clone());
            }
        }
    }
    spreads.sort_by_key(|_, spread| std::cmp::Reverse(spread.projects.len()));
    spreads.into_values().collect()
}

fn verdict(reports: &[Installed], fail_on: Option<Severity>, complete: bool) -> Verdict {
    let verdicts = || reports.iter().map(|report| &report.verdict);
    let distinct: IndexSet<&Finding> = verdicts().flat_map(|it| &it.findings).collect();
    let mut findings: Vec<Finding> = distinct.into_iter().cloned().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let gap = (!complete).then(|| Safe::from("not every file or approval could be read"));
    let failing = |level| findings.iter().filter(|finding| finding.severity >= level).count();
    let worst = |kind| {
        verdicts()
            .flat_map(|it| &it.gates)
            .filter(|it| it.gate == kind)
            .max_by_key(|it| it.outcome)
            .cloned()
    };
    let by_findings = fail_on.map(|level| findings_gate(level, failing(level), gap.as_ref()));
    let gates: Vec<Gate> = [by_findings, worst(GateKind::FailUnder), worst(GateKind::MaxTokens)]
        .into_iter()
        .flatten()
        .collect();
    let policy = verdicts().find_map(|verdict| verdict.policy.clone());
    Verdict { findings, ignored: verdicts().map(|verdict| verdict.ignored).sum(), policy, gates }
}
