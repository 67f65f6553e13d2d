use crate::judge::definition::schema::COMBINATORS;
use crate::judge::definition::tool::Tool;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "root-combinator",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "An input schema has `oneOf`, `anyOf` or `allOf` at its root. Nested ones are fine.",
    why: "The Anthropic and OpenAI APIs refuse a request that holds such a tool, unless the \
        harness drops or rewrites the tool first.",
    example: r#"{"type": "object", "oneOf": [{"required": ["id"]}, {"required": ["email"]}]}"#,
    fix: "List all properties at the root and describe which go together, or split the tool.",
};

pub fn check(tool: &Tool) -> Option<Finding> {
    let keyword = COMBINATORS.into_iter().find(|key| tool.schema.root.get(key).is_some())?;
    let message = format!(
        "The schema has `{keyword}` at its root, and Anthropic and OpenAI models refuse any request with such a tool"
    );
    let fix = "List all properties at the root and describe which go together, or split the tool";
    Some(RULE.finding(message, fix).pointer(format!("/inputSchema/{keyword}")))
}
