use crate::judge::definition::schema::COMBINATORS;
use crate::judge::definition::tool::Tool;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "root-combinator",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "An input schema has `oneOf`, `anyOf`, `allOf`, `not` or `enum` at its root. Nested ones are fine.",
    why: "OpenAI's API refuses a request that holds such a tool, and Anthropic's does so for the \
        first three, unless the harness drops or rewrites the tool first.",
    example: r#"{"type": "object", "oneOf": [{"required": ["id"]}, {"required": ["email"]}]}"#,
    fix: "List all properties at the root and describe which go together, or split the tool.",
};

pub fn check(tool: &Tool) -> Option<Finding> {
    let mut keywords = COMBINATORS.into_iter().chain(["not", "enum"]);
    let keyword = keywords.find(|key| tool.schema.root.get(key).is_some())?;
    let providers = if COMBINATORS.contains(&keyword) { "Anthropic and OpenAI" } else { "OpenAI" };
    let message = format!(
        "The schema has `{keyword}` at its root, and {providers} models refuse any request with such a tool"
    );
    let fix = "List all properties at the root and describe which go together, or split the tool";
    Some(RULE.finding(message, fix).pointer(format!("/inputSchema/{keyword}")))
}
