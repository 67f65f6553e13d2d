use harnesses::harness::Profile;
use harnesses::model::entry::Entry;
use indexmap::IndexMap;

use crate::audit::identity::Software;
use crate::audit::{Audit, Audited};
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use crate::judge::rules::config::Subject;

pub static RULE: Rule = Rule {
    id: "version-drift",
    severity: Severity::Low,
    needs: Needs::Files,
    what: "One package or image is configured at different versions in different harnesses. \
        `check` reports this too.",
    why: "The same request behaves differently from one agent to the next, and a fix reaches \
        only some.",
    example: r#""notes-mcp@1.4.2" in .mcp.json, "notes-mcp@1.1.0" in opencode.json"#,
    fix: "Use one version everywhere.",
};

pub fn check(audit: &Audit) -> Vec<Finding> {
    drift(audit.loadouts.iter().flat_map(|loadout| {
        let loading = loadout.audited().filter(|audited| audited.entry.loads());
        let servers = loading.filter_map(|Audited { entry, outcome, .. }| {
            Some((entry, &outcome.identity.as_ref()?.server))
        });
        let fetched = servers.filter(|(_, server)| server.fetched_by().is_some());
        fetched.map(|(entry, server)| (loadout.config.profile(), entry, server.clone()))
    }))
}

pub fn in_files(files: &[Subject]) -> Vec<Finding> {
    drift(files.iter().flat_map(|file| {
        file.packages().map(|(entry, package, _)| (file.harness.profile(), entry, package))
    }))
}

fn drift<'e>(
    packages: impl Iterator<Item = (&'static Profile, &'e Entry, Software)>,
) -> Vec<Finding> {
    let mut uses: IndexMap<String, Vec<_>> = IndexMap::new();
    for (harness, entry, package) in packages {
        let version = package.version.clone().unwrap_or_else(|| "latest".to_owned());
        uses.entry(package.id()).or_default().push((version, harness, entry));
    }
    let findings = uses.iter().filter_map(|(id, uses)| {
        let (first_version, first_harness, _) = uses.first()?;
        let (version, harness, entry) = uses.iter().find(|(version, harness, _)| {
            version != first_version && harness.id != first_harness.id
        })?;
        let message = format!(
            "`{id}` is at {version} in {} and at {first_version} in {}",
            harness.name, first_harness.name
        );
        Some(
            RULE.finding(message, "Use one version in every harness")
                .harness(harness.id)
                .entry(entry),
        )
    });
    findings.collect()
}
