//! The operators and calls that are worked out on known values.

use ruff_python_ast::{Number, Operator};
use serde_json::{Value as Json, json};

use super::text;
use super::value::{Call, Value};

pub fn number(number: &Number) -> Value {
    match number {
        Number::Int(whole) => {
            whole.as_i64().map_or(Value::Unknown, |whole| Value::Scalar(whole.into()))
        }
        Number::Float(float) => Value::Scalar(json!(float)),
        Number::Complex { .. } => Value::Unknown,
    }
}

pub fn negated(value: &Value) -> Value {
    let Value::Scalar(number) = value else { return Value::Unknown };
    let whole = number.as_i64().and_then(i64::checked_neg).map(Json::from);
    whole
        .or_else(|| number.as_f64().map(|float| json!(-float)))
        .map_or(Value::Unknown, Value::Scalar)
}

pub fn subscript(owner: Value, index: Value) -> Value {
    match (owner, index) {
        (Value::Dict(members), Value::Scalar(Json::String(key))) => {
            members.known.get(&key).cloned().unwrap_or(Value::Unknown)
        }
        (owner, Value::List(items)) => Value::Subscript(Box::new(owner), items),
        (owner, item) => Value::Subscript(Box::new(owner), vec![item]),
    }
}

pub fn binary(left: Value, operator: Operator, right: Value) -> Value {
    match (left, operator, right) {
        (Value::Scalar(Json::String(left)), Operator::Add, Value::Scalar(Json::String(right))) => {
            Value::text(left + &right)
        }
        (Value::List(left), Operator::Add, Value::List(right)) => {
            Value::List([left, right].concat())
        }
        (Value::Dict(mut left), Operator::BitOr, right) => {
            left.spread(right);
            Value::Dict(left)
        }
        (left, Operator::BitOr, right) => {
            Value::Subscript(Box::new(Value::Named("typing.Union".to_owned())), vec![left, right])
        }
        _ => Value::Unknown,
    }
}

/// The result of the few calls that only tidy a literal.
pub fn simplified(call: Call) -> Value {
    let text = match (&call.callee, call.positional.as_slice()) {
        (callee, []) if callee.library_name() == "dict" => return Value::Dict(call.keywords),
        (Value::Attribute(owner, method), []) if method == "strip" => {
            owner.as_str().map(|text| text.trim().to_owned())
        }
        (callee, [text]) if callee.library_name() == "dedent" => {
            text.as_str().map(textwrap::dedent)
        }
        (callee, [text]) if callee.library_name() == "cleandoc" => {
            text.as_str().map(text::clean_doc)
        }
        _ => None,
    };
    text.map_or_else(|| Value::Call(Box::new(call)), Value::text)
}
