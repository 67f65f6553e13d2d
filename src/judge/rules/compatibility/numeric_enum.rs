use serde_json::Value;

use crate::judge::definition::schema::Node;
use crate::judge::definition::tool::Tool;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "numeric-enum",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "An enum holds numbers.",
    why: "The Gemini API's `parameters` field takes enums of strings only, so a client that \
        neither converts them nor sends plain JSON Schema has its requests refused.",
    example: r#"{"priority": {"type": "integer", "enum": [1, 2, 3]}}"#,
    fix: "Use strings, or `minimum` and `maximum`.",
};

pub fn check(tool: &Tool) -> Option<Finding> {
    let has_numbers = |node: &Node| {
        node.value["enum"].as_array().is_some_and(|values| values.iter().any(Value::is_number))
    };
    let node = tool.schema.nodes.iter().position(has_numbers)?;
    let message =
        "An enum holds numbers, which Gemini models refuse unless the harness converts them";
    Some(
        RULE.finding(message, "Use strings, or `minimum` and `maximum`")
            .pointer(tool.pointer(node) + "/enum"),
    )
}
