use serde_json::{Map, Value, json};

use super::classify;
use crate::judge::definition::schema::Schema;

fn parameter(written: &str) -> (String, Value) {
    let (name, schema) = match (written.split_once('='), written.strip_suffix('?')) {
        (Some((name, choices)), _) => {
            (name, json!({"enum": choices.split('/').collect::<Vec<_>>()}))
        }
        (None, Some(name)) => (name, json!({"type": "boolean"})),
        (None, None) => (written, json!({"type": "string"})),
    };
    (name.to_owned(), schema)
}

#[test]
fn classifies_the_labelled_tools() {
    let lines = include_str!("../../../../fixtures/tools/effects.txt").lines();
    let mut wrong = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let field = |index| line.split(" | ").nth(index).unwrap_or_default();
        let properties: Map<_, _> = field(3).split_whitespace().map(parameter).collect();
        let schema = json!({"properties": properties});
        let effect = classify(field(1), field(2), &Schema::new(&schema).parameters()).effect;
        if effect.label() != field(0) {
            wrong.push(format!("called {}: {line}", effect.label()));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
