use std::collections::BTreeMap;

use super::Subject;
use crate::judge::definition::words::{Style, naming_style};
use crate::judge::rule::{Finding, Needs, Rule, Severity};
use crate::judge::rules::wording::quoted;

pub static RULE: Rule = Rule {
    id: "inconsistent-naming",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A server's tool names mix styles, such as snake_case and camelCase.",
    why: "A model that has seen one style writes the other names in it too, and the call \
        fails.",
    example: r#"[{"name": "list_rooms"}, {"name": "bookRoom"}]"#,
    fix: "Use one style.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let mut by_style: BTreeMap<Style, Vec<&str>> = BTreeMap::new();
    for (style, name) in subject.names().filter_map(|name| Some((naming_style(name)?, name))) {
        by_style.entry(style).or_default().push(name);
    }
    let usual = *by_style.iter().rev().max_by_key(|(_, names)| names.len())?.0;
    by_style.remove(&usual);
    let others = quoted(by_style.into_values().flatten())?;
    let message = format!("The names are in {}, except for {others}", usual.label());
    Some(RULE.finding(message, format!("Write every name in {}", usual.label())))
}
