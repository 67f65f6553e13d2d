use super::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "cursor-loop",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A server answers `tools/list` with a page cursor that it has given before.",
    why: "A client that follows cursors never finishes, or lists tools twice.",
    example: r#"{"tools": [], "nextCursor": "page-2"}, in answer to the cursor "page-2""#,
    fix: "Leave `nextCursor` out of the last page.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    subject.listed.cursor_looped.then(|| {
        let message =
            "The tool list repeats a page cursor, so a client that follows it never finishes";
        RULE.finding(message, "Leave `nextCursor` out of the last page")
    })
}
