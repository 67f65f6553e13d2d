//! Marks the parts of a definition that only running the server would show.

use harnesses::model::offer::pointer;
use serde_json::{Value as Json, json};

const MARK: &str = "\0unknown";

/// Stands for a parameter's unknown description, so that the other parameters are still judged.
const PLACEHOLDER: &str = "?";

/// The mark for an unknown value. An object that has the mark and other members is known in part.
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
                        member["description"] = PLACEHOLDER.into();
                    }
                } else if in_schema && is_unknown && key == "description" {
                    *member = PLACEHOLDER.into();
                } else if is_unknown {
                    return key == "items";
                }
                true
            });
        }
        _ => {}
    }
}
