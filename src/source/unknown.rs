//! Marks what only running would show, and knows which findings rest on it.

use harnesses::offer::pointer;
use serde_json::{Value as Json, json};

use super::Origin;
use crate::definition::effect::Effect;
use crate::rules::Rule;

const MARK: &str = "\0unknown";

/// Stands for a parameter's unknown description, so that the other parameters are still judged.
const STAND_IN: &str = "?";

/// The rules that would take an unknown part for a missing one.
const NEED_DESCRIPTION: &[&str] = &[
    "missing-description",
    "param-no-description",
    "vague-param-name",
    "format-without-example",
    "list-without-limit",
    "readonly-hint-missing",
    "destructive-hint-missing",
    "hint-contradiction",
];
const NEED_SHAPE: &[&str] = &[
    "required-not-in-schema",
    "format-without-example",
    "list-without-limit",
    "readonly-hint-missing",
    "array-without-items",
];
const NEED_PARAMETER_TEXT: &[&str] = &["format-without-example"];
const NEED_ANNOTATIONS: &[&str] = &["readonly-hint-missing", "destructive-hint-missing"];
const NEED_OUTPUT: &[&str] = &["no-return-info", "unclear-purpose"];

/// An unknown value. With more members, it is an object that is known in part.
pub fn mark() -> Json {
    json!({MARK: true})
}

pub fn is_marked(value: &Json) -> bool {
    value.get(MARK).is_some()
}

/// Takes the marks out of a definition, and gives JSON pointers to where they were.
pub fn extract(definition: &mut Json) -> Vec<String> {
    let mut found = Vec::new();
    walk(definition, "", &mut found);
    found
}

fn walk(value: &mut Json, at: &str, found: &mut Vec<String>) {
    let in_schema = at.starts_with("/inputSchema");
    let holds_schemas = at.ends_with("/properties") || at.ends_with("/$defs");
    match value {
        Json::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                walk(item, &format!("{at}/{index}"), found);
            }
        }
        Json::Object(members) => {
            if members.shift_remove(MARK).is_some() {
                found.push(at.to_owned());
            }
            members.retain(|key, member| {
                let (is_unknown, is_partial) = (*member == mark(), is_marked(member));
                walk(member, &pointer(at, key), found);
                if in_schema && holds_schemas {
                    // An unknown type may bring its own description.
                    if is_partial && member.get("description").is_none() {
                        member["description"] = STAND_IN.into();
                    }
                } else if in_schema && is_unknown && key == "description" {
                    *member = STAND_IN.into();
                } else if is_unknown {
                    return key == "items";
                }
                true
            });
        }
        _ => {}
    }
}

fn rules_needing(pointer: &str) -> &'static [&'static str] {
    let is_text = pointer.ends_with("/description") || pointer.ends_with("/default");
    match pointer.split('/').nth(1) {
        Some("description") => NEED_DESCRIPTION,
        Some("inputSchema") if is_text => NEED_PARAMETER_TEXT,
        Some("inputSchema") => NEED_SHAPE,
        Some("annotations") => NEED_ANNOTATIONS,
        Some("outputSchema") => NEED_OUTPUT,
        _ => &[],
    }
}

pub fn undermines(origin: &Origin, rule: &Rule) -> bool {
    origin.unknown.iter().any(|pointer| rules_needing(pointer).contains(&rule.id))
}

pub fn compares_tools(rule: &Rule) -> bool {
    ["duplicate-name", "near-duplicate"].contains(&rule.id)
}

/// A sign of writing may lie in what is unknown.
pub fn effect(seen: Effect, origin: &Origin) -> Effect {
    let may_hide_writes = |pointer: &String| {
        ["/description", "/inputSchema", "/inputSchema/properties"].contains(&pointer.as_str())
    };
    if seen == Effect::Read && origin.unknown.iter().any(may_hide_writes) {
        Effect::Unknown
    } else {
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_rule_exists() {
        let all =
            [NEED_DESCRIPTION, NEED_SHAPE, NEED_PARAMETER_TEXT, NEED_ANNOTATIONS, NEED_OUTPUT];
        for id in all.concat() {
            assert!(crate::rules::by_id(id).is_some(), "{id}");
        }
    }
}
