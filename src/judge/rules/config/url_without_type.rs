use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "url-without-type",
    severity: Severity::High,
    needs: Needs::Files,
    what: "An entry has a `url` and no `type`, in a harness that needs both.",
    why: "The harness takes it for a local server without a command, and skips it.",
    example: r#""notes": {"url": "https://mcp.example.com/mcp"}"#,
    fix: "Add the `type` that the finding names.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::UrlWithoutType, &RULE)
}
