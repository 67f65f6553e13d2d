//! The report of `installed --all-projects` and `--all-users`.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::prose::counted;
use crate::base::redact::{Safe, safe};
use crate::judge::policy::{Finding, GateKind, Verdict, findings_gate};
use crate::judge::rule::Severity;
use crate::report::SCHEMA_VERSION;
use crate::report::installed::Installed;

/// One report for each user and project, and what they add up to. `fleet` reads it.
#[derive(Serialize, JsonSchema)]
pub struct Survey {
    pub schema_version: u32,
    pub headline: Safe,
    pub complete: bool,
    pub servers: Vec<SurveyServer>,
    /// Each finding once, and each gate's worst outcome.
    #[serde(flatten)]
    pub verdict: Verdict,
    pub reports: Vec<Installed>,
}

/// Where one server is configured.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "Spread")]
pub struct SurveyServer {
    pub name: Safe,
    pub identity: Option<Safe>,
    pub users: IndexSet<Safe>,
    /// Those in which it loads, as are the projects.
    pub harnesses: IndexSet<Safe>,
    pub projects: IndexSet<Safe>,
}

impl Survey {
    pub fn new(reports: Vec<Installed>, fail_on: Option<Severity>) -> Self {
        let servers = servers_of(&reports);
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

fn servers_of(reports: &[Installed]) -> Vec<SurveyServer> {
    let mut rows: IndexMap<_, SurveyServer> = IndexMap::new();
    for report in reports {
        for server in &report.servers {
            let new = || SurveyServer {
                name: server.name.clone(),
                identity: server.identity.clone(),
                ..SurveyServer::default()
            };
            let row = rows.entry((&server.name, &server.identity)).or_insert_with(new);
            row.users.insert(report.machine.user.clone());
            for entry in server.configured_in.iter().filter(|entry| entry.enabled) {
                row.harnesses.insert(entry.harness.clone());
                row.projects.insert(report.machine.folders.project.clone());
            }
        }
    }
    rows.sort_by_key(|_, row| Reverse(row.projects.len()));
    rows.into_values().collect()
}

fn verdict(reports: &[Installed], fail_on: Option<Severity>, complete: bool) -> Verdict {
    let verdicts = || reports.iter().map(|report| &report.verdict);
    let distinct: IndexSet<&Finding> = verdicts().flat_map(|verdict| &verdict.findings).collect();
    let mut findings: Vec<Finding> = distinct.into_iter().cloned().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let gap = (!complete).then(|| Safe::from("not every file or approval could be read"));
    let failing = |level| findings.iter().filter(|finding| finding.severity >= level).count();
    let worst = |kind| {
        let gates = verdicts().flat_map(|verdict| &verdict.gates);
        gates.filter(|gate| gate.gate == kind).max_by_key(|gate| gate.outcome).cloned()
    };
    let by_findings = fail_on.map(|level| findings_gate(level, failing(level), gap.as_ref()));
    let by_measures = [GateKind::FailUnder, GateKind::MaxTokens].into_iter().filter_map(worst);
    let gates = by_findings.into_iter().chain(by_measures).collect();
    let policy = verdicts().find_map(|verdict| verdict.policy.clone());
    Verdict {
        findings,
        ignored: verdicts().map(|verdict| verdict.ignored).sum(),
        policy,
        gates,
        has_patches: false,
    }
}
