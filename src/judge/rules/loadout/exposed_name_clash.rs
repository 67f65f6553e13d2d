use harnesses::model::offer::{Fate, tool_name};

use crate::audit::Audit;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "exposed-name-clash",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "Tools of two servers get the same name once the harness has prefixed and rewritten \
        them.",
    why: "Only one of them reaches the model, and which one can change from start to start.",
    example: r#"server "git" with tool "hub_search", and server "git_hub" with tool "search""#,
    fix: "Rename one of the servers.",
};

pub fn check(audit: &Audit) -> Vec<Finding> {
    let mut findings = Vec::new();
    for loadout in &audit.loadouts {
        let harness = loadout.config.profile();
        for lost in &loadout.offer.tools {
            let Fate::Replaced(winner) = lost.fate else { continue };
            let winner = &loadout.offer.tools[winner];
            if winner.server == lost.server {
                continue;
            }
            let (entry, rival) = (loadout.entry_of(lost), loadout.entry_of(winner));
            let message = format!(
                "a tool of `{}` and one of `{}` are both called `{}` in {}, so one of them vanishes",
                entry.name, rival.name, lost.exposed_as, harness.name
            );
            let finding = RULE.finding(message, "Rename one of the two servers");
            findings.push(
                finding.harness(harness.id).entry(entry).tool(tool_name(loadout.definition(lost))),
            );
        }
    }
    findings
}
