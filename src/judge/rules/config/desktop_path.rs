use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "desktop-path",
    severity: Severity::Medium,
    needs: Needs::Variables,
    what: "A desktop app's server names a program that lies in your home folder, and is found \
        only through your shell's `PATH`. Only `installed` reports this.",
    why: "The server starts from a terminal, and fails in the app.",
    example: r#""command": "npx"   (with Node.js from a version manager)"#,
    fix: "Write the program's full path.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::DesktopPath, &RULE)
}
