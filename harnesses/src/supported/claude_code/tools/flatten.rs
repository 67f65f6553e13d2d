//! Merges the branches of a combinator at a schema's root, as Claude Code does under a flag.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::model::offer::Wire;
use crate::model::offer::json_schema::{self, COMBINATORS};

/// The keywords of the root that survive, in the order sent.
const KEPT: [&str; 6] =
    ["$defs", "definitions", "$schema", "additionalProperties", "description", "title"];

/// The tokens of the preface's own wording: for `allOf`, for a choice between parameter groups,
/// and for a choice whose branches name no parameters.
const ALL_OF_TOKENS: usize = 20;
const CHOICE_TOKENS: usize = 11;
const BARE_CHOICE_TOKENS: usize = 26;

pub fn root_combinator(schema: &Value) -> Option<&'static str> {
    COMBINATORS.into_iter().find(|key| schema.get(key).is_some())
}

pub fn flatten(root: &Value) -> Value {
    let mut properties = Map::new();
    let all_branches = COMBINATORS.into_iter().flat_map(|key| branches(root, key));
    for (name, schema) in [root].into_iter().chain(all_branches).flat_map(json_schema::properties) {
        properties.entry(name).or_insert_with(|| schema.clone());
    }
    let binding = [root].into_iter().chain(branches(root, "allOf"));
    let required: IndexSet<&str> = binding
        .flat_map(json_schema::required)
        .filter(|name| properties.contains_key(*name))
        .collect();
    let mut schema = json!({"type": "object"});
    schema["properties"] = properties.into();
    schema["required"] = required.into_iter().collect();
    for key in KEPT {
        match root.get(key) {
            Some(value) => schema[key] = value.clone(),
            None if key == "additionalProperties" => schema[key] = true.into(),
            None => {}
        }
    }
    schema
}

/// A branch that is a local `$ref` is followed one step, and each target is taken once.
fn branches<'s>(root: &'s Value, combinator: &str) -> impl Iterator<Item = &'s Value> {
    let mut followed = HashSet::new();
    root[combinator].as_array().into_iter().flatten().filter_map(move |branch| {
        let Some(reference) = branch["$ref"].as_str() else { return Some(branch) };
        root.pointer(reference.strip_prefix('#')?).filter(|_| followed.insert(reference))
    })
}

/// The sentence that goes before the description of a tool whose schema was flattened.
pub fn preface(root: &Value, combinator: &str) -> Wire {
    if combinator == "allOf" {
        return Wire::fixed(ALL_OF_TOKENS);
    }
    let groups: IndexSet<String> = branches(root, combinator).filter_map(group).collect();
    if groups.is_empty() {
        return Wire::fixed(BARE_CHOICE_TOKENS);
    }
    Wire::text(format!("{}.\n\n", Vec::from_iter(groups).join(" or "))).plus(CHOICE_TOKENS)
}

/// A branch's required parameters, else all of them.
fn group(branch: &Value) -> Option<String> {
    let mut names: Vec<&str> = json_schema::required(branch).collect();
    if names.is_empty() {
        names.extend(json_schema::properties(branch).map(|(name, _)| name.as_str()));
    }
    (!names.is_empty()).then(|| format!("({})", names.join(", ")))
}
