use proptest::prelude::*;
use serde_json::{Value, json};

use super::Inputs;

fn made(parameter: &Value) -> Result<Value, String> {
    let root = json!({"type": "object", "required": ["it"], "properties": {"it": parameter}});
    Ok(Inputs::new(&root)?.required()?.value["it"].take())
}

#[test]
fn takes_the_best_clue_that_fits() {
    let described = |text| json!({"type": "string", "description": text});
    for (schema, expected) in [
        (json!({"type": "string", "examples": ["a"], "default": "b"}), json!("a")),
        (json!({"type": "string", "examples": [7], "default": "b"}), json!("b")),
        (json!({"enum": ["x", "y"], "default": "z"}), json!("x")),
        (json!({"type": "string", "format": "date"}), json!("2024-01-15")),
        (described("A zone (e.g., 'Asia/Tokyo', 'UTC')."), json!("Asia/Tokyo")),
        (described("A key, such as PROJ-1."), json!("PROJ-1")),
        (described("Words, such as the name of a town."), json!("example")),
        (described("In 24-hour format (HH:MM)"), json!("12:00")),
        (json!({"type": "string", "pattern": "^[A-Z]+-\\d{3}$"}), json!("A-111")),
        (json!({"type": "string", "pattern": "^[a-f]+$", "minLength": 4}), json!("aaaa")),
        (json!({"type": "string", "maxLength": 2}), json!("ex")),
        (json!({"type": "integer", "exclusiveMinimum": 10, "multipleOf": 5}), json!(15)),
        (json!({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}), json!(0.5)),
        (json!({"anyOf": [{"type": "null"}, {"type": "boolean"}]}), json!(false)),
        (json!({"oneOf": [false, {"const": 3}]}), json!(3)),
        (json!({"allOf": [{"type": "integer", "minimum": 2}, {"minimum": 4}]}), json!(4)),
        (json!({"items": {"type": "integer"}, "minItems": 2, "uniqueItems": true}), json!([1, 2])),
    ] {
        assert_eq!(made(&schema), Ok(expected), "{schema}");
    }
}

#[test]
fn says_why_no_value_was_found() {
    for (schema, cause) in [
        (json!({"type": "integer", "minimum": 5, "maximum": 1}), "`/it` is less than"),
        (json!({"$ref": "#"}), "endless nesting"),
        (json!({"$ref": "#/properties/it"}), "endless nesting"),
        (json!({"type": "array", "minItems": 1_000_000_000}), "too much"),
        (json!({"type": "string", "minLength": 1_000_000_000}), "too much"),
        (json!({"$ref": "#/$defs/missing"}), "missing"),
    ] {
        let said = made(&schema).unwrap_err();
        assert!(said.contains(cause), "{schema}: {said}");
    }
}

#[test]
fn alternatives_that_multiply_are_refused() {
    let step = |level: usize| {
        let next = json!({"$ref": format!("#/properties/it/$defs/{}", level + 1)});
        (level.to_string(), if level < 60 { json!({"anyOf": [next, next]}) } else { json!(false) })
    };
    let steps: serde_json::Map<_, _> = (0..=60).map(step).collect();
    let said = made(&json!({"$ref": "#/properties/it/$defs/0", "$defs": steps})).unwrap_err();
    assert!(said.contains("too much"), "{said}");
}

#[test]
fn a_recursive_schema_ends_in_an_empty_array() {
    assert!(made(&json!({"type": "array", "items": {"$ref": "#"}})).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_integer_is_found_exactly_if_one_exists(
        low in -40_i64..40, high in -40_i64..40, step in 1_i64..12,
    ) {
        let schema =
            json!({"type": "integer", "exclusiveMinimum": low, "maximum": high, "multipleOf": step});
        prop_assert_eq!(made(&schema).is_ok(), (low + 1..=high).any(|it| it % step == 0));
    }
}
