//! One tool definition, read once for all the rules.

use harnesses::model::offer::{tool_description, tool_name};
use serde_json::Value;

use super::effect::{self, Classification, Effect, Writing};
use super::schema::{Parameter, Schema};
use super::words::{is_english, name_words};

pub struct Tool<'a> {
    pub definition: &'a Value,
    /// Empty if the tool has no name. The same goes for the description.
    pub name: &'a str,
    pub description: &'a str,
    pub name_words: Vec<String>,
    pub is_english: bool,
    pub schema: Schema<'a>,
    pub parameters: Vec<Parameter<'a>>,
    pub effect: Effect,
    pub plain_writing: Option<Writing>,
    pub always_writes: bool,
}

impl<'a> Tool<'a> {
    /// Accepts any JSON value, and treats a malformed part as absent.
    pub fn read(definition: &'a Value) -> Self {
        let (name, description) = (tool_name(definition), tool_description(definition).trim());
        let schema = Schema::new(&definition["inputSchema"]);
        let parameters = schema.parameters();
        let Classification { effect, plain_writing, always_writes } =
            effect::classify(name, description, &parameters);
        Self {
            definition,
            name,
            description,
            name_words: name_words(name),
            is_english: is_english(description),
            schema,
            parameters,
            effect,
            plain_writing,
            always_writes,
        }
    }

    /// An annotation such as `readOnlyHint`.
    pub fn hint(&self, name: &str) -> Option<bool> {
        self.definition["annotations"][name].as_bool()
    }

    /// The JSON pointer, within the definition, to a node of the schema.
    pub fn pointer(&self, node: usize) -> String {
        format!("/inputSchema{}", self.schema.pointer(node))
    }
}

/// What findings call the tool at `index` of a list: its name, or else its place.
pub fn label(definition: &Value, index: usize) -> String {
    match tool_name(definition) {
        "" => format!("#{}", index + 1),
        name => name.to_owned(),
    }
}
