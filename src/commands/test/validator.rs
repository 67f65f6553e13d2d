//! Checks values against a server's schemas. No `$ref` is ever fetched.

use jsonschema::ValidationError;
use serde_json::Value;

use crate::judge::definition::schema::{COMBINATORS, Schema, reference};

/// The validator follows references by recursion, and a long chain would use up the stack.
const MAX_REFERENCES: usize = 1_000;
/// How many schemas may apply to one value. Alternatives that refer to alternatives multiply.
const MAX_FORMS: usize = 10_000;

pub struct Validator(jsonschema::Validator);

impl Validator {
    /// The error is a clause that may quote the schema.
    pub fn new(schema: &Value) -> Result<Self, String> {
        if references(schema) > MAX_REFERENCES {
            return Err(format!("it has more than {MAX_REFERENCES} references"));
        }
        if Schema::new(schema).nodes.iter().any(|node| expands_too_far(schema, node.value)) {
            return Err("its references lead to endless nesting, or to too much".to_owned());
        }
        jsonschema::options().offline().build(schema).map(Self).map_err(|error| describe(&error))
    }

    pub fn accepts(&self, value: &Value) -> bool {
        self.0.is_valid(value)
    }

    /// The first reason why `value` does not fit. It names a place, and quotes no value.
    pub fn violation(&self, value: &Value) -> Option<String> {
        self.0.validate(value).err().map(|error| describe(&error))
    }
}

fn describe(error: &ValidationError) -> String {
    match error.instance_path().as_str() {
        "" => error.masked_with("the value").to_string(),
        place => error.masked_with(format!("`{place}`")).to_string(),
    }
}

/// Whether checking one value against what `schema` refers to takes over [`MAX_FORMS`] steps.
fn expands_too_far<'a>(root: &'a Value, schema: &'a Value) -> bool {
    let target = |form| reference(root, form).map(|(_, target)| target);
    let mut forms: Vec<&Value> = target(schema).into_iter().collect();
    let mut next = 0;
    while let Some(&form) = forms.get(next).filter(|_| forms.len() <= MAX_FORMS) {
        let members = COMBINATORS.iter().filter_map(|key| form[key].as_array()).flatten();
        forms.extend(members.chain(target(form)));
        next += 1;
    }
    forms.len() > MAX_FORMS
}

fn references(schema: &Value) -> usize {
    match schema {
        Value::Object(members) => {
            let own = usize::from(members.contains_key("$ref"));
            own + members.values().map(references).sum::<usize>()
        }
        Value::Array(items) => items.iter().map(references).sum(),
        _ => 0,
    }
}
