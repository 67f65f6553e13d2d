//! What follows from the counts: the headline, and what to do next.

use std::collections::HashMap;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::report::{ServerUse, UsageReport};
use crate::base::prose::{counted, harness_name, number, pasted, rounded, some_of};
use crate::base::redact::{Safe, safe};

/// Fewer calls than this show no pattern.
const ENOUGH_CALLS: usize = 3;
/// Hiding uncalled tools is not worth it for fewer tokens in every request.
const WORTHWHILE_TOKENS: usize = 500;

#[derive(Serialize, JsonSchema)]
pub struct Advice {
    pub kind: AdviceKind,
    pub harness: Safe,
    /// Null if it concerns several.
    pub server: Option<Safe>,
    pub tool: Option<Safe>,
    pub message: Safe,
    pub fix: Safe,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AdviceKind {
    UnusedServers,
    UncalledTools,
    MostlyFails,
    OneProject,
}

/// `projects` has the number of projects that each harness was used in.
pub fn all(report: &UsageReport, projects: &HashMap<Safe, usize>) -> Vec<Advice> {
    let mut advice = Vec::from_iter(failing_tools(report));
    for id in report.harnesses.keys() {
        let servers: Vec<&ServerUse> =
            report.servers.iter().filter(|server| server.harness == *id).collect();
        advice.extend(unused_servers(id, &servers).into_iter().chain(uncalled_tools(id, &servers)));
        let has_several = projects.get(id) > Some(&1);
        advice.extend(
            servers.iter().filter(|_| has_several).filter_map(|server| one_project(report, server)),
        );
    }
    advice.sort_by_key(|advice| advice.kind);
    advice
}

fn unused_servers(harness: &Safe, servers: &[&ServerUse]) -> Option<Advice> {
    let unused = || servers.iter().filter(|server| server.is_unused());
    let names: Vec<Safe> = unused().map(|server| server.server.cut(40)).collect();
    let cost = match unused().map(|server| server.tokens).sum() {
        Some(tokens @ 1..) => safe!(", at about {} tokens a request", rounded(tokens)),
        _ => Safe::default(),
    };
    (!names.is_empty()).then(|| Advice {
        kind: AdviceKind::UnusedServers,
        harness: harness.clone(),
        server: (names.len() == 1).then(|| names[0].clone()),
        tool: None,
        message: safe!(
            "{} loads {} and never called {}{}",
            harness_name(harness),
            some_of(&names, 3),
            if names.len() == 1 { "it" } else { "them" },
            cost
        ),
        fix: safe!("`toolscore trim --unused --harness {}`", harness),
    })
}

fn uncalled_tools(harness: &Safe, servers: &[&ServerUse]) -> Option<Advice> {
    let used = || servers.iter().filter(|server| server.calls() > Some(0));
    let tools = used().flat_map(|server| server.uncalled_tools.iter().flatten()).count();
    let tokens: usize = used().filter_map(|server| server.uncalled_tokens).sum();
    (tokens >= WORTHWHILE_TOKENS).then(|| Advice {
        kind: AdviceKind::UncalledTools,
        harness: harness.clone(),
        server: None,
        tool: None,
        message: safe!("{} spends about {} tokens a request on {} that it never called, of servers that it uses", harness_name(harness), rounded(tokens), counted(tools, "tool")),
        fix: safe!("`toolscore trim --unused-tools --harness {}`", harness),
    })
}

fn failing_tools(report: &UsageReport) -> impl Iterator<Item = Advice> {
    report.by_tool().into_iter().filter_map(|((harness, server, tool), tally)| {
        let errors = tally.errors.filter(|errors| tally.calls >= ENOUGH_CALLS && errors * 2 > tally.calls)?;
        let name = pasted(server);
        Some(Advice {
            kind: AdviceKind::MostlyFails,
            harness: harness.clone(),
            server: Some(server.clone()),
            tool: Some(tool.clone()),
            message: safe!("{}/{} failed in {} of its {} calls in {}", server, tool, number(errors), number(tally.calls), harness_name(harness)),
            fix: safe!("Check the server's key and settings, or hide the tool; `toolscore why {}` shows its entry", name),
        })
    })
}

fn one_project(report: &UsageReport, server: &ServerUse) -> Option<Advice> {
    let [project] = &server.projects[..] else { return None };
    let project = report.folders.short(project);
    (server.global && server.calls() >= Some(ENOUGH_CALLS)).then(|| Advice {
        kind: AdviceKind::OneProject,
        harness: server.harness.clone(),
        server: Some(server.server.clone()),
        tool: None,
        message: safe!(
            "{} loads {} in every project, and called it only in {}",
            harness_name(&server.harness),
            server.server,
            project
        ),
        fix: "Move its entry to that project's config".into(),
    })
}

pub fn headline(report: &UsageReport) -> Safe {
    let sessions = report
        .harnesses
        .values()
        .filter_map(|harness| harness.sessions)
        .reduce(usize::saturating_add);
    let Some(sessions) = sessions else {
        return "No conversation records could be read, so what is used is unknown.".into();
    };
    let calls = counted(report.calls.iter().map(|row| row.counts.calls).sum(), "MCP call");
    let used: IndexSet<&Safe> = report
        .servers
        .iter()
        .filter(|server| server.calls() > Some(0))
        .map(|server| &server.server)
        .collect();
    let never: IndexSet<&Safe> = report
        .unused
        .iter()
        .map(|unused| &unused.server)
        .filter(|name| !used.contains(name))
        .collect();
    let rest = match never.len() {
        0 => Safe::default(),
        count => safe!(
            "; {} {} never called",
            counted(count, "server"),
            if count == 1 { "was" } else { "were" }
        ),
    };
    safe!("{} in {}{}.", calls, counted(sessions, "conversation"), rest)
}
