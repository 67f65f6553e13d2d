use crate::audit::Audit;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "unmatched-filter",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A tool filter names a tool that the server does not have.",
    why: "The tool that it was meant to hide is still offered, or the one to keep is not.",
    example: r#""excludeTools": ["delete_notes"]   (the tool is delete_note)"#,
    fix: "Correct the name, or remove it.",
};

pub fn check(audit: &Audit) -> Vec<Finding> {
    let mut findings = Vec::new();
    for loadout in &audit.loadouts {
        // A filter over all servers may be meant for one that was not listed.
        let all_listed = loadout.counts().unlisted == 0 && audit.request.only.is_empty();
        let unmatched = loadout.offer.diagnostics.iter().filter(|filter| {
            filter.code == Code::UnmatchedFilter && (all_listed || filter.server.is_some())
        });
        findings.extend(
            unmatched.map(|filter| RULE.report(filter).harness(loadout.config.profile().id)),
        );
    }
    findings
}
