use harnesses::model::offer::pointer;

use crate::judge::definition::tool::Tool;
use crate::judge::definition::words::is_name_character;
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use crate::judge::rules::wording::quoted;

pub static RULE: Rule = Rule {
    id: "invalid-property-key",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A top-level property's key is not 1 to 64 of the characters `A-Z`, `a-z`, `0-9`, \
        `_`, `.` and `-`.",
    why: "The Anthropic API refuses a request that holds such a tool, so every request fails.",
    example: r#"{"properties": {"filter[status]": {"type": "string"}}}"#,
    fix: "Rename the property, and map it back inside the server.",
};

const MAX_LENGTH: usize = 64;

pub fn check(tool: &Tool) -> Option<Finding> {
    let keys = tool.schema.root["properties"].as_object()?.keys().map(String::as_str);
    let is_valid =
        |key: &str| (1..=MAX_LENGTH).contains(&key.len()) && key.chars().all(is_name_character);
    let invalid: Vec<&str> = keys.filter(|key| !is_valid(key)).collect();
    let message = format!(
        "Anthropic models refuse any request with a property named like {}",
        quoted(invalid.iter().copied())?
    );
    let fix = "Name it with 1 to 64 letters, digits, `_`, `.` or `-`";
    Some(RULE.finding(message, fix).pointer(pointer("/inputSchema/properties", invalid[0])))
}
