use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "long-description",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A description takes over 150 tokens.",
    why: "It is paid for whether or not the tool is used.",
    example: "A description with a full usage guide and sample calls",
    fix: "Keep what helps a model to choose and call the tool.",
};

const MAX_TOKENS: usize = 150;

pub fn check(subject: &Subject) -> Option<Finding> {
    let tokens = subject.footprint.description;
    (tokens > MAX_TOKENS).then(|| {
        let fix = "Keep what helps a model to choose and call the tool";
        RULE.finding(format!("The description takes {tokens} tokens"), fix).pointer("/description")
    })
}
