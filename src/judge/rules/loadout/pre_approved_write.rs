use harnesses::model::offer::tool_name;

use crate::audit::Audit;
use crate::judge::definition::effect::Effect;
use crate::judge::definition::tool::Tool;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "pre-approved-write",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "A tool that can write or destroy runs without asking.",
    why: "A mistaken or injected instruction takes effect before anybody sees it.",
    example: r#""permissions": {"allow": ["mcp__notes"]}   (the server has delete_note)"#,
    fix: "Pre-approve only the tools that read.",
};

pub fn check(audit: &Audit) -> Vec<Finding> {
    let mut findings = Vec::new();
    for loadout in &audit.loadouts {
        let harness = loadout.config.profile();
        for tool in loadout.offer.tools.iter().filter(|tool| tool.reaches_model()) {
            let Some(approval) = &tool.pre_approved else { continue };
            let definition = loadout.definition(tool);
            let can = match Tool::read(definition).effect {
                Effect::Write => "write",
                Effect::Destructive => "destroy",
                Effect::Read | Effect::Unknown => continue,
            };
            let name = tool_name(definition);
            let message = format!(
                "`{name}` can {can}, and {} runs it without asking: {}",
                harness.name, approval.message
            );
            let finding = RULE.finding(
                message,
                approval.fix.text().unwrap_or("Pre-approve only the tools that read"),
            );
            findings.push(
                Finding { at: approval.at.known().cloned(), ..finding }
                    .harness(harness.id)
                    .entry(loadout.entry_of(tool))
                    .tool(name),
            );
        }
    }
    findings
}
