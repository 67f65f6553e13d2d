//! Marks what only running would show, and tells what a finding cannot rest on.

use harnesses::model::offer::pointer;
use serde_json::{Value as Json, json};

use super::Origin;
use crate::judge::definition::effect::Effect;
use crate::judge::rule::Basis;

const MARK: &str = "\0unknown";

/// Stands for a parameter's unknown description, so that the other parameters are still judged.
const STAND_IN: &str = "?";

/// An unknown value. With more members, it is an object that is known in part.
pub fn mark() -> Json {
    json!({MARK: true})
}

/// Notes that an object may have more members than it shows.
pub fn leave_open(object: &mut Json) {
    object[MARK] = true.into();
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

/// What is not wholly known if the part at `pointer` is unknown.
pub fn basis(pointer: &str) -> Option<Basis> {
    let is_text = pointer.ends_with("/description") || pointer.ends_with("/default");
    Some(match pointer.split('/').nth(1)? {
        "description" => Basis::Description,
        "inputSchema" if is_text => Basis::ParameterTexts,
        "inputSchema" => Basis::Schema,
        "annotations" => Basis::Annotations,
        "outputSchema" => Basis::OutputSchema,
        _ => return None,
    })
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
