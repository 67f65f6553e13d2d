use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "needs-user-config",
    severity: Severity::Low,
    needs: Needs::FilesAlone,
    what: "A project file is valid only together with a user's own file or variable. Only `check` \
        reports this.",
    why: "It works for its author, and may stop the harness for a colleague who lacks the other \
        half.",
    example: "[mcp_servers.notes]
enabled = false",
    fix: "Make the entry whole, or document what each user needs.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::NeedsUserConfig, &RULE)
}
