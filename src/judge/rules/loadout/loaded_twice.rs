use crate::audit::Audit;
use crate::base::prose::rounded;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "loaded-twice",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "One harness loads the same server under two names.",
    why: "Every tool is paid for twice, and the model has to choose between equal tools.",
    example: r#""notes": {"command": "notes-mcp"}, "notes-old": {"command": "notes-mcp"}"#,
    fix: "Switch one off, unless the two reach different data.",
};

pub fn check(audit: &Audit) -> Vec<Finding> {
    let mut findings = Vec::new();
    for loadout in &audit.loadouts {
        let harness = loadout.config.profile();
        for duplicate in &loadout.duplicates {
            let (kept, copy) =
                (&loadout.entries()[duplicate.kept], &loadout.entries()[duplicate.copy]);
            let waste = match loadout.member(duplicate.copy).map(|member| member.cost) {
                None => String::new(),
                Some(cost) if cost.up_front == cost.if_all_loaded => {
                    format!(
                        ", which wastes about {} tokens in every request",
                        rounded(cost.up_front)
                    )
                }
                Some(cost) => format!(
                    ", which wastes about {} tokens in every request and {} if all were loaded",
                    rounded(cost.up_front),
                    rounded(cost.if_all_loaded)
                ),
            };
            let message = format!(
                "{} loads one server twice, as `{}` and as `{}`{waste}",
                harness.name, kept.name, copy.name
            );
            let fix = if duplicate.same_settings {
                format!("Remove `{}`", copy.name)
            } else {
                format!(
                    "Their settings differ: remove `{}` unless it reaches other data",
                    copy.name
                )
            };
            findings.push(RULE.finding(message, fix).harness(harness.id).entry(copy));
        }
    }
    findings
}
