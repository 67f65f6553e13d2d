use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "withheld-variable",
    severity: Severity::Medium,
    needs: Needs::Variables,
    what: "The harness keeps a variable of your shell from a server that asks for it, or that \
        needs it for a proxy, a display or its container. Only `installed` reports this.",
    why: "The server may start, and then fail at its first call or do less than it could.",
    example: r#"command = "npx"   (in Codex, with HTTPS_PROXY set)"#,
    fix: "Pass the variable on in the entry, as the finding says.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::WithheldVariable, &RULE)
}
