use crate::judge::definition::schema::{Node, has_type};
use crate::judge::definition::tool::Tool;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "array-without-items",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "An array, at any depth, has no `items`.",
    why: "The OpenAI API refuses a request that holds such a tool. A harness that repairs the \
        schema first has to guess what the array holds.",
    example: r#"{"tags": {"type": "array"}}"#,
    fix: "Add `items`.",
};

pub fn check(tool: &Tool) -> Option<Finding> {
    let schema = &tool.schema;
    let lacks_items = |node: &Node| {
        has_type(node.value, "array")
            && schema.forms(node.value).iter().all(|form| form["items"].is_null())
    };
    let node = schema.nodes.iter().position(lacks_items)?;
    let message =
        "An array has no `items`, which OpenAI models refuse unless the harness fills it in";
    Some(
        RULE.finding(message, "Add `items` with the type of the elements")
            .pointer(tool.pointer(node))
            .rests_on(&[Basis::Schema]),
    )
}
