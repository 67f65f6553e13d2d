use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use harnesses::document::Code;

pub static RULE: Rule = Rule {
    id: "file-rejected",
    severity: Severity::High,
    needs: Needs::Files,
    what: "The harness cannot parse a config file, or a setting in it has the wrong type, so it \
        skips the whole file.",
    why: "Every server, approval and deny rule in the file is lost, often without a message.",
    example: r#"// our servers
{"mcpServers": {"notes": {"command": "notes-mcp"}}}"#,
    fix: "Correct the fault at the place given.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.problems(Code::FileRejected, &RULE)
}
