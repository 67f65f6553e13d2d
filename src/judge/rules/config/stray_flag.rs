use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "stray-flag",
    severity: Severity::Medium,
    needs: Needs::Files,
    what: "A server's arguments hold `-e NAME=VALUE` or `--scope user`, which are flags of a \
        harness's `mcp add`.",
    why: "Written after the `--`, they go to the server, and the variable is never set.",
    example: r#""args": ["-y", "notes-mcp@1.4.0", "-e", "NOTES_MODE=fast"]"#,
    fix: "Move the variable to the entry's variables, and remove the flag.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::StrayFlag, &RULE)
}
