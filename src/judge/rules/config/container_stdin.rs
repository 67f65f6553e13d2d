use super::subject::Subject;
use crate::audit::diagnosis::Kind;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "container-stdin",
    severity: Severity::High,
    needs: Needs::Files,
    what: "A `docker run` lacks `-i`, or has `-t` or `-d`.",
    why: "The server in the container cannot read the harness's messages.",
    example: r#""command": "docker", "args": ["run", "--rm", "acme/notes:1.4"]"#,
    fix: "Give it `-i`, and neither `-t` nor `-d`.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.diagnosed(Kind::ContainerStdin, &RULE)
}
