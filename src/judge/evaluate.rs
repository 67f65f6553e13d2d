//! Runs every rule that applies, grades the servers, and puts the result before the policy.

use std::path::{Path, PathBuf};

use harnesses::Host;

use super::collisions::{self, Overlap};
use super::grade::Reviews;
use super::grade::lint::{Gap, Linted};
use super::measures;
use super::policy::{Coverage, Measures, Outcome, Policy, Spend, Verdict};
use super::rule::{Finding, Needs, Rule};
use super::rules::compatibility::{self, Exposure};
use super::rules::config::{self, Subject};
use super::rules::policy::{ServerLists, server_not_allowed, unused_ignore};
use super::rules::{self, loadout};
use crate::audit::files::{Checked, Extent};
use crate::audit::{Audit, Loadout};
use crate::base::redact::{Mask, Safe};

/// All that is to be said of an audit. A report is made from the two without any further work.
pub struct Evaluation {
    pub reviews: Reviews,
    pub overlaps: Vec<Overlap>,
    pub verdict: Verdict,
}

pub fn audit(audit: &Audit, policy: &Policy, mask: &Mask) -> Evaluation {
    let (review, compare) = (|| Reviews::new(audit), || collisions::find(&audit.loadouts));
    // Without a launch there are no tools, and so no reason to start threads.
    let (reviews, overlaps) =
        if audit.request.launch { rayon::join(review, compare) } else { (review(), compare()) };
    let findings = findings(audit, &policy.servers, &reviews, &overlaps);
    let request = &audit.request;
    let is_whole = request.only.is_empty() && !request.harnesses_named && request.variables_known;
    let all_listed =
        request.launch && audit.loadouts.iter().all(|loadout| loadout.counts().unlisted == 0);
    let ran_on_all =
        |needs| is_whole && needs != Needs::FilesAlone && (all_listed || needs != Needs::Tools);
    let coverage = Coverage { rules: rules_needing(ran_on_all), folder: &audit.host.cwd };
    let mut verdict =
        policy.judge(&findings, &coverage, &measures::of(audit, &reviews, mask), mask);
    measures::explain_gates(audit, &mut verdict.gates);
    Evaluation { reviews, overlaps, verdict }
}

/// The findings of every rule, before any policy.
pub fn findings(
    audit: &Audit,
    lists: &ServerLists,
    reviews: &Reviews,
    overlaps: &[Overlap],
) -> Vec<Finding> {
    let mut findings = configs(audit, lists);
    findings.extend(loadout::check(audit, overlaps));
    findings.extend(audit.loadouts.iter().flat_map(exposure));
    findings
        .retain(|finding| finding.server.as_ref().is_none_or(|name| audit.request.covers(name)));
    for (reference, review) in &reviews.all {
        findings.extend(
            review.all_findings().map(|finding| finding.clone().entry(audit.entry(*reference))),
        );
    }
    findings
}

fn configs(audit: &Audit, lists: &ServerLists) -> Vec<Finding> {
    let host = &audit.host;
    let findings = audit.loadouts.iter().flat_map(|Loadout { config, diagnoses, .. }| {
        let (harness, setup) = (config.harness, &config.setup);
        one_config(
            &Subject { harness, setup, host: Some(host), diagnoses, project: host, tokens: &[] },
            lists,
        )
    });
    findings
        .filter(|finding| audit.request.variables_known || finding.rule.needs != Needs::Variables)
        .collect()
}

/// Judges config files without their machine. `closed_folders` are those that could not be
/// searched, each with the cause.
pub fn files(
    files: &[Checked],
    closed_folders: &[(PathBuf, String)],
    extent: Extent,
    project: &Host,
    policy: &Policy,
    mask: &Mask,
) -> Verdict {
    let mut findings = file_findings(files, project, &policy.servers);
    findings.extend(
        closed_folders
            .iter()
            .map(|(folder, cause)| config::file_unreadable::of_folder(folder, cause)),
    );
    let ran_on_all =
        |needs| extent == Extent::Project && matches!(needs, Needs::Files | Needs::FilesAlone);
    let coverage = Coverage { rules: rules_needing(ran_on_all), folder: &project.cwd };
    let has_gap =
        !closed_folders.is_empty() || files.iter().any(|file| file.setup.unreadable_files() > 0);
    let findings_gap = has_gap.then(|| "a file could not be read".into());
    policy.judge(&findings, &coverage, &Measures { findings_gap, ..Measures::default() }, mask)
}

/// The findings on config files without their machine, before any policy.
pub fn file_findings(files: &[Checked], project: &Host, lists: &ServerLists) -> Vec<Finding> {
    let subjects = files.iter().map(|Checked { harness, setup, diagnoses, tokens, .. }| Subject {
        harness: *harness,
        setup,
        host: None,
        diagnoses,
        project,
        tokens,
    });
    let subjects: Vec<Subject> = subjects.collect();
    let findings = subjects.iter().flat_map(|subject| one_config(subject, lists));
    findings.chain(loadout::version_drift::in_files(&subjects)).collect()
}

/// Judges one server apart from any machine. `folder` is where the policy's paths start.
pub fn server(linted: &Linted, policy: &Policy, folder: &Path, mask: &Mask) -> Verdict {
    let reason = linted.gap.map(|gap| {
        Safe::from(match gap {
            Gap::OnePage => "the list is one page of several, so save them all or use `--server`",
            Gap::Source { .. } => "the source does not show everything, so use `--server`",
        })
    });
    // Unknown parts of a tool can only lower its grade, so a grade that is too low still fails.
    // Unseen tools could lift the mean.
    let has_every_tool = matches!(linted.gap, None | Some(Gap::Source { has_every_tool: true }));
    let server = || Safe::from("the server");
    let seen = (server(), linted.review.grade.filter(|_| has_every_tool));
    let unseen = reason.is_some().then(|| (server(), None));
    let tokens = linted.review.footprint.total;
    let measures = Measures {
        grades: Some([seen].into_iter().chain(unseen).collect()),
        spends: Some(vec![Spend { by: server(), tokens, partial: reason.is_some() }]),
        findings_gap: reason.clone(),
    };
    // A project's policy also serves its configs and other servers, so no ignore counts as unused.
    let coverage = Coverage { rules: Vec::new(), folder };
    let mut verdict = policy.judge(&linted.findings, &coverage, &measures, mask);
    if let Some(reason) = reason {
        let unjudged = verdict.gates.iter_mut().filter(|gate| gate.outcome == Outcome::Unjudged);
        unjudged.for_each(|gate| gate.detail = reason.clone());
    }
    verdict
}

fn one_config(subject: &Subject, lists: &ServerLists) -> Vec<Finding> {
    let findings =
        config::check(subject).into_iter().chain(server_not_allowed::check(subject, lists));
    findings.map(|finding| finding.harness(subject.harness.profile().id)).collect()
}

/// What a harness does to its servers' tools, each finding at its server's entry.
fn exposure(loadout: &Loadout) -> Vec<Finding> {
    let servers = loadout.connected();
    let exposure =
        Exposure { profile: loadout.config.profile(), servers: &servers, offer: &loadout.offer };
    let placed = |finding: Finding| match loadout
        .members
        .iter()
        .find(|member| finding.server.as_ref() == Some(&member.name))
    {
        Some(member) => finding.entry(&loadout.entries()[member.entry]),
        None => finding,
    };
    compatibility::in_session(&exposure).into_iter().map(placed).collect()
}

/// An ignore of `unused-ignore` itself is never called unused.
fn rules_needing(holds: impl Fn(Needs) -> bool) -> Vec<&'static Rule> {
    rules::all().filter(|rule| holds(rule.needs) && rule.id != unused_ignore::RULE.id).collect()
}
