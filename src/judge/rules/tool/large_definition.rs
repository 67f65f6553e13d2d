use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "large-definition",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A tool's name, description and input schema take over 1,500 tokens.",
    why: "A harness that sends definitions in full pays for them in every request.",
    example: "A schema generated from a whole API request body",
    fix: "Keep the parameters that callers use, and move reference text to a resource.",
};

const MAX_TOKENS: usize = 1500;

pub fn check(subject: &Subject) -> Option<Finding> {
    let footprint = subject.footprint;
    (footprint.tokens > MAX_TOKENS).then(|| {
        let message = format!(
            "The definition takes {} tokens: {} for the description and {} for the schema",
            footprint.tokens, footprint.description, footprint.schema
        );
        let fix = "Keep the parameters that callers use, and move reference text to a resource";
        RULE.finding(message, fix)
    })
}
