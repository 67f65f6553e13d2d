use super::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "stdout-noise",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A stdio server writes lines to stdout that are no protocol messages.",
    why: "Stdout is the protocol's channel: a strict client disconnects, and a stray write can \
        land inside a message.",
    example: r#"console.log("Server started")"#,
    fix: "Write logs to stderr.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    // The lines are not shown: a log may hold anything.
    (subject.listed.noise_lines > 0).then(|| {
        let message = "The server writes text to stdout that is no protocol message, which breaks strict clients";
        RULE.finding(message, "Write banners and logs to stderr")
    })
}
