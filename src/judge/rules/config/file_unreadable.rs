use std::path::Path;

use harnesses::document::{Code, Location};

use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "file-unreadable",
    severity: Severity::High,
    needs: Needs::Files,
    what: "toolscore cannot read a config file: permission is missing, it is no regular file, or \
        it is past a limit. `check` also reports a folder that it cannot search.",
    why: "What the harness takes from it is unknown, so the audit is incomplete.",
    example: "mkfifo .mcp.json",
    fix: "Make it a regular file that the user can read.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::FileUnreadable, &RULE)
}

pub fn of_folder(folder: &Path, cause: &str) -> Finding {
    let message =
        format!("the folder cannot be read ({cause}), so no config file in it was checked");
    RULE.finding(message, "Make it readable, or list it in .gitignore").at(&Location::file(folder))
}
