use super::subject::Subject;
use crate::judge::definition::words::is_name_character;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "invalid-name",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A tool's name is not 1 to 128 of the characters `A-Z`, `a-z`, `0-9`, `_`, `.` and \
        `-`.",
    why: "Clients and model providers rewrite or refuse any other name.",
    example: r#"{"name": "get weather!"}"#,
    fix: "Rename the tool with those characters only.",
};

const MAX_LENGTH: usize = 128;

pub fn check(subject: &Subject) -> Option<Finding> {
    let name = subject.tool.name;
    let message = if name.is_empty() {
        "The tool has no name, so it cannot be called".to_owned()
    } else if let Some(stray) = name.chars().find(|character| !is_name_character(*character)) {
        format!("The name holds {stray:?}, which clients rewrite or refuse")
    } else if name.len() > MAX_LENGTH {
        format!("The name has {} characters, and the protocol allows {MAX_LENGTH}", name.len())
    } else {
        return None;
    };
    let fix = "Name it with 1 to 128 letters, digits, `_`, `.` or `-`";
    Some(RULE.finding(message, fix).pointer("/name"))
}
