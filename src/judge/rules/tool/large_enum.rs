use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "large-enum",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "An enum has over 30 values.",
    why: "Every value costs tokens in every request, and a model picks less well from a long \
        list.",
    example: r#"{"country": {"enum": ["AD", "AE", "AF", "... and 246 more"]}}"#,
    fix: "Take a string and say its form, or offer a tool that looks the values up.",
};

const MAX_VALUES: usize = 30;

pub fn check(subject: &Subject) -> Option<Finding> {
    let nodes = subject.tool.schema.nodes.iter();
    let sizes = nodes.map(|node| node.value["enum"].as_array().map_or(0, Vec::len));
    let (node, size) = sizes.enumerate().find(|(_, size)| *size > MAX_VALUES)?;
    let message = format!("An enum has {size} values, all of which the model must read");
    let fix = "Take a string and say its form, or offer a tool that looks the values up";
    Some(RULE.finding(message, fix).pointer(subject.tool.pointer(node) + "/enum"))
}
