//! Makes arguments that fit an input schema. Nothing is random, so runs are repeatable.

mod merge;
mod number;
mod pattern;
mod prose;
#[cfg(test)]
mod tests;
mod text;

use serde_json::{Map, Value};

use super::validator::Validator;
use crate::judge::definition::schema::has_type;
use merge::Merger;

/// How many of each `anyOf`'s and `oneOf`'s alternatives are tried.
const ATTEMPTS: usize = 4;
const MAX_DEPTH: usize = 16;
/// How many of a parameter's stated values are tried.
const MAX_STATED: usize = 64;

#[derive(Clone, Default)]
pub struct Sample {
    pub value: Value,
    /// The parameters for which the schema gave no clue, so that a server may fairly refuse them.
    pub guessed: Vec<String>,
}

/// An input schema and the values that it allows.
pub struct Inputs<'a> {
    root: &'a Value,
    validator: Validator,
}

impl<'a> Inputs<'a> {
    pub fn new(root: &'a Value) -> Result<Self, String> {
        Ok(Self { root, validator: Validator::new(root)? })
    }

    pub fn violation(&self, arguments: &Value) -> Option<String> {
        self.validator.violation(arguments)
    }

    /// Arguments with only what is required, or why none were found.
    pub fn required(&self) -> Result<Sample, String> {
        let attempt = |alternative| {
            let sample = Generator::new(self.root, alternative).make("", &[self.root], 0);
            let sample = sample.ok_or("it asks for endless nesting, or for too much")?;
            match self.violation(&sample.value) {
                Some(violation) => Err(violation),
                None if sample.value.is_object() => Ok(sample),
                None => Err("it does not describe an object".to_owned()),
            }
        };
        attempt(0).or_else(|first| (1..ATTEMPTS).find_map(|next| attempt(next).ok()).ok_or(first))
    }

    /// `base` with each optional parameter that needs no guess. An invented cursor or filter
    /// would fail a call that says nothing against the server.
    pub fn with_optional(&self, base: &Sample) -> Sample {
        let mut generator = Generator::new(self.root, 0);
        let mut sample = base.clone();
        for (name, schema) in self.parameters() {
            if sample.value.get(&name).is_none()
                && let Some(made) = generator.make(&name, &[&schema], 1)
                && made.guessed.is_empty()
            {
                sample = self.with(&sample, &name, made.value).unwrap_or(sample);
            }
        }
        sample
    }

    /// `base` with one parameter at another of its `enum`'s values, and that parameter's name.
    pub fn other_choices(&self, base: &Sample) -> impl Iterator<Item = (String, Sample)> {
        let mut merger = Merger::new(self.root, 0);
        let choices = self.parameters().into_iter().flat_map(move |(name, schema)| {
            let merged = merger.merge(&[&schema]).unwrap_or_default();
            let values = merged["enum"].as_array().cloned().unwrap_or_default();
            values.into_iter().take(MAX_STATED).map(move |value| (name.clone(), value))
        });
        let others = choices.filter(|(name, value)| base.value.get(name) != Some(value));
        others.filter_map(|(name, value)| self.with(base, &name, value).map(|made| (name, made)))
    }

    fn parameters(&self) -> Map<String, Value> {
        let merged = Merger::new(self.root, 0).merge(&[self.root]).unwrap_or_default();
        merged["properties"].as_object().cloned().unwrap_or_default()
    }

    /// `None` if the schema does not allow the result.
    fn with(&self, base: &Sample, name: &str, value: Value) -> Option<Sample> {
        let mut sample = base.clone();
        sample.value.as_object_mut()?.insert(name.to_owned(), value);
        self.validator.accepts(&sample.value).then_some(sample)
    }
}

struct Generator<'a> {
    merger: Merger<'a>,
    /// Which item of an array is being made, so that unique items differ.
    variant: usize,
}

impl<'a> Generator<'a> {
    fn new(root: &'a Value, alternative: usize) -> Self {
        Self { merger: Merger::new(root, alternative), variant: 0 }
    }

    /// A value for the parameter `name` that is meant to fit all of `schemas`.
    fn make(&mut self, name: &str, schemas: &[&Value], depth: usize) -> Option<Sample> {
        let schema = self.merger.merge(schemas).filter(|_| depth <= MAX_DEPTH)?;
        // A schema that refers to other parts of the root cannot be compiled alone. Its value is
        // validated later, with the whole arguments.
        let validator = Validator::new(&schema).ok();
        let fits =
            |value: &Value| validator.as_ref().is_none_or(|validator| validator.accepts(value));
        let known = |value| Some(Sample { value, guessed: Vec::new() });
        if let Some(value) = stated(&schema).filter(|value| fits(value)).nth(self.variant) {
            return known(value.clone());
        }
        match type_of(&schema, depth) {
            "object" => self.object(&schema, depth),
            "array" => self.array(name, &schema, depth),
            "boolean" => known((self.variant % 2 == 1).into()),
            "null" => known(Value::Null),
            "integer" | "number" => {
                let value = number::within(&schema, self.variant);
                let guessed = text::is_identifier(name).then(|| name.to_owned());
                Some(Sample { value, guessed: guessed.into_iter().collect() })
            }
            _ => {
                let mut informed = text::informed(name, &schema).map(Value::from).filter(fits);
                informed.nth(self.variant).and_then(known).or_else(|| {
                    let value = text::guess(&schema, self.variant)?.into();
                    Some(Sample { value, guessed: vec![name.to_owned()] })
                })
            }
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Option<Sample> {
        let required = schema["required"].as_array().into_iter().flatten();
        let mut required = required.filter_map(Value::as_str);
        let declared = schema["properties"].as_object().into_iter().flat_map(Map::keys);
        let mut spare = declared.map(String::as_str).chain(["key"]);
        let least = count(&schema["minProperties"]).unwrap_or(0);
        let (mut members, mut guessed) = (Map::new(), Vec::new());
        while let Some(name) =
            required.next().or_else(|| spare.next().filter(|_| members.len() < least))
        {
            let own = schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
            let made = self.make(name, &[own], depth + 1)?;
            members.insert(name.to_owned(), made.value);
            guessed.extend(made.guessed);
        }
        Some(Sample { value: members.into(), guessed })
    }

    fn array(&mut self, name: &str, schema: &Value, depth: usize) -> Option<Sample> {
        let tuple = schema["prefixItems"].as_array().or(schema["items"].as_array());
        let tuple = tuple.map_or(&[][..], Vec::as_slice);
        let least = count(&schema["minItems"]).unwrap_or(0);
        let most = count(&schema["maxItems"]).unwrap_or(usize::MAX);
        // Deep down, an empty array is what ends a recursive schema.
        let wanted = least.max(tuple.len()).max(usize::from(depth < 4)).min(most);
        let (mut items, mut guessed) = (Vec::new(), Vec::new());
        let outer = self.variant;
        for index in 0..wanted {
            self.variant = outer + if schema["uniqueItems"] == true { index } else { 0 };
            let own = tuple.get(index).unwrap_or(&schema["items"]);
            let made = self.make(name, &[own, &schema["contains"]], depth + 1);
            self.variant = outer;
            let made = made?;
            items.push(made.value);
            guessed.extend(made.guessed);
        }
        Some(Sample { value: items.into(), guessed })
    }
}

/// The values that the schema itself names, the likeliest to work first.
fn stated(schema: &Value) -> impl Iterator<Item = &Value> {
    let listed = |key| schema[key].as_array().into_iter().flatten().take(MAX_STATED);
    let hinted = listed("examples").chain([&schema["example"], &schema["default"]]);
    schema
        .get("const")
        .into_iter()
        .chain(hinted.chain(listed("enum")).filter(|value| !value.is_null()))
}

fn type_of(schema: &Value, depth: usize) -> &'static str {
    const TYPES: [&str; 7] = ["object", "string", "integer", "number", "boolean", "array", "null"];
    const BY_KEYWORD: [(&str, &str); 5] = [
        ("properties", "object"),
        ("required", "object"),
        ("items", "array"),
        ("minimum", "number"),
        ("maximum", "number"),
    ];
    let implied =
        || BY_KEYWORD.iter().find(|(key, _)| schema.get(key).is_some()).map(|pair| pair.1);
    let declared = TYPES.into_iter().find(|wanted| has_type(schema, wanted));
    declared.or_else(implied).unwrap_or(if depth == 0 { "object" } else { "string" })
}

fn count(bound: &Value) -> Option<usize> {
    bound.as_f64().map(|bound| bound as usize)
}
