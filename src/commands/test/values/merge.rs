//! Folds references, `allOf` and one alternative of each `anyOf` and `oneOf` into one plain schema.
//!
//! The result only guides the generator. Each value is then validated against the real schema.

use std::collections::VecDeque;

use serde_json::{Map, Value, json};

use crate::judge::definition::schema::reference;

/// How many schemas one merger reads in all, which bounds the size of the value made.
const BUDGET: usize = 2_000;

pub struct Merger<'a> {
    root: &'a Value,
    alternative: usize,
    budget: usize,
}

impl<'a> Merger<'a> {
    pub fn new(root: &'a Value, alternative: usize) -> Self {
        Self { root, alternative, budget: BUDGET }
    }

    /// `None` once the budget is spent.
    pub fn merge(&mut self, schemas: &[&Value]) -> Option<Value> {
        let mut merged = Map::new();
        let mut pending: VecDeque<&Value> = schemas.iter().copied().collect();
        while let Some(schema) = pending.pop_front() {
            self.budget = self.budget.checked_sub(1)?;
            pending.extend(reference(self.root, schema).map(|(_, target)| target));
            for (keyword, value) in schema.as_object().into_iter().flatten() {
                match keyword.as_str() {
                    "allOf" => pending.extend(value.as_array().into_iter().flatten()),
                    "anyOf" | "oneOf" => pending.extend(self.choose(value)),
                    "$ref" | "$defs" | "definitions" => {}
                    _ => add(&mut merged, keyword, value),
                }
            }
        }
        Some(merged.into())
    }

    /// Picks one alternative. Null comes last, since it tests nothing.
    fn choose<'v>(&self, alternatives: &'v Value) -> Option<&'v Value> {
        let mut all: Vec<&Value> = alternatives.as_array()?.iter().collect();
        all.sort_by_key(|schema| schema["type"] == "null");
        all.get(self.alternative).or(all.last()).copied()
    }
}

fn add(merged: &mut Map<String, Value>, keyword: &str, value: &Value) {
    let Some(known) = merged.get_mut(keyword) else {
        merged.insert(keyword.to_owned(), value.clone());
        return;
    };
    match (keyword, known, value) {
        ("required", Value::Array(known), Value::Array(more)) => known.extend(more.iter().cloned()),
        ("properties", Value::Object(known), Value::Object(more)) => {
            for (name, schema) in more {
                known
                    .entry(name)
                    .and_modify(|existing| both(existing, schema))
                    .or_insert(schema.clone());
            }
        }
        (_, known, _) if keyword.starts_with("min") && value.as_f64() > known.as_f64() => {
            *known = value.clone();
        }
        (_, known, _) if keyword.starts_with("max") && value.as_f64() < known.as_f64() => {
            *known = value.clone();
        }
        _ => {}
    }
}

/// Makes `known` require `other` too, in one flat `allOf` however many schemas are added.
fn both(known: &mut Value, other: &Value) {
    match known.get_mut("allOf").and_then(Value::as_array_mut) {
        Some(members) => members.push(other.clone()),
        None => *known = json!({"allOf": [known.take(), other]}),
    }
}
