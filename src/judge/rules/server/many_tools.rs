use super::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "many-tools",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A server has 30 tools or more.",
    why: "Models choose less well as the list grows, and users run several servers at once.",
    example: "One tool for each endpoint of an API",
    fix: "Merge related tools, or let users choose sets of tools.",
};

const MANY: usize = 30;

pub fn check(subject: &Subject) -> Option<Finding> {
    let count = subject.tools.len();
    (count >= MANY).then(|| {
        let message =
            format!("The server has {count} tools, and a model chooses less well among so many");
        RULE.finding(message, "Merge related tools, or let users choose sets of tools")
    })
}
