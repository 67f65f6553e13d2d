use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "tool-dropped",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A harness leaves a tool out because of its definition.",
    why: "The model never learns of the tool, and the user is seldom told.",
    example: r#"{"name": "get_time", "inputSchema": {"type": "string"}}"#,
    fix: "Change the part of the definition that the finding points to.",
};
