//! Runs the groups of rules that apply to an audit, or to files alone.

use std::path::PathBuf;

use harnesses::Host;

use super::compatibility::{self, Exposure};
use super::config::{self, Subject};
use super::policy::{ServerLists, server_not_allowed};
use super::{Finding, Rule, loadout};
use crate::audit::files::Checked;
use crate::audit::{Audit, Loadout};

/// The findings about a machine, apart from those on tool definitions and on the servers that `--only` leaves out.
pub fn check_audit(audit: &Audit, lists: &ServerLists) -> Vec<Finding> {
    let mut findings = check_configs(audit, lists);
    findings.extend(loadout::check(audit));
    findings.extend(audit.loadouts.iter().flat_map(check_exposure));
    findings.retain(|it| it.server.as_ref().is_none_or(|name| audit.request.covers(name)));
    findings
}

pub fn check_configs(audit: &Audit, lists: &ServerLists) -> Vec<Finding> {
    let host = audit.host.remembering();
    let mut findings = Vec::new();
    for config in audit.loadouts.iter().map(|loadout| &loadout.config) {
        let subject = Subject {
            harness: config.harness,
            setup: &config.setup,
            host: Some(&host),
            project: &host,
            tokens: &[],
        };
        findings.extend(check_config(&subject, lists));
    }
    if !audit.request.variables_known {
        findings.retain(|finding| !finding.is_of(config::NEED_VARIABLES));
    }
    findings
}

/// `closed_folders` are those that could not be searched, each with the cause.
pub fn check_files(
    files: &[Checked],
    closed_folders: &[(PathBuf, String)],
    project: &Host,
    lists: &ServerLists,
) -> Vec<Finding> {
    let subjects: Vec<Subject> = files
        .iter()
        .map(|it| Subject {
            harness: it.harness,
            setup: &it.setup,
            host: None,
            project,
            tokens: &it.tokens,
        })
        .collect();
    let mut findings: Vec<_> = subjects.iter().flat_map(|it| check_config(it, lists)).collect();
    findings.extend(loadout::version_drift::in_files(&subjects));
    findings.extend(
        closed_folders
            .iter()
            .map(|(folder, cause)| config::file_unreadable::of_folder(folder, cause)),
    );
    findings
}

fn check_config(subject: &Subject, lists: &ServerLists) -> Vec<Finding> {
    let findings =
        config::check(subject).into_iter().chain(server_not_allowed::check(subject, lists));
    findings.map(|finding| finding.harness(subject.harness.profile().id)).collect()
}

fn check_exposure(loadout: &Loadout) -> Vec<Finding> {
    let servers = loadout.connected();
    let exposure =
        Exposure { profile: loadout.config.profile(), servers: &servers, offer: &loadout.offer };
    let placed = |finding: Finding| {
        let member = loadout.members.iter().find(|it| finding.server.as_ref() == Some(&it.name));
        member.map_or(finding.clone(), |member| finding.entry(&loadout.entries()[member.entry]))
    };
    compatibility::in_session(&exposure).into_iter().map(placed).collect()
}

/// The rules that `check` runs.
pub fn run_by_check() -> Vec<&'static Rule> {
    [config_rules_but(config::ONLY_IN_INSTALLED), vec![&loadout::version_drift::RULE]].concat()
}

/// The rules that an audit ran over everything that they apply to.
pub fn run_by_audit(audit: &Audit) -> Vec<&'static Rule> {
    if !audit.request.only.is_empty()
        || audit.request.harnesses_named
        || !audit.request.variables_known
    {
        return Vec::new();
    }
    let mut rules = config_rules_but(config::ONLY_IN_CHECK);
    if audit.request.launch && audit.loadouts.iter().all(|loadout| loadout.loading().1 == 0) {
        let groups = super::GROUPS.iter().filter(|group| group.needs_tools);
        rules.extend(groups.flat_map(|group| group.rules));
    }
    rules
}

fn config_rules_but(left_out: &[&Rule]) -> Vec<&'static Rule> {
    let rules = config::RULES.iter().copied().chain([&server_not_allowed::RULE]);
    rules.filter(|rule| !left_out.iter().any(|other| other.id == rule.id)).collect()
}
