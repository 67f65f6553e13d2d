use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "tool-renamed",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "A harness replaces characters in a tool's name, beyond what it does to every name.",
    why: "Descriptions, prompts and permission rules that use the original name no longer \
        match.",
    example: r#"{"name": "rooms/list"}"#,
    fix: "Use letters, digits and `_` only.",
};
