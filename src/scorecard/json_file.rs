//! A JSON object from a file that the author names.

use std::fmt::Display;
use std::path::Path;

use harnesses::document::{json_over_limit, text_of};
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::input;

pub struct JsonFile<'a> {
    pub path: &'a Path,
    /// What the file should look like.
    pub advice: &'static str,
}

impl JsonFile<'_> {
    /// No error quotes a value.
    pub fn read(&self) -> Result<Map<String, Value>> {
        let bytes = input::read(self.path).map_err(|error| self.refusal(error))?;
        let text = text_of(&bytes);
        if let Some(limit) = json_over_limit(&text) {
            return Err(self.refusal(format!("it has {limit}")));
        }
        match serde_json::from_str(&text) {
            Ok(Value::Object(members)) => Ok(members),
            Ok(_) => Err(self.refusal("it is not an object")),
            Err(error) => Err(self.refusal(format!("it is not JSON: {error}"))),
        }
    }

    pub fn refusal(&self, cause: impl Display) -> Error {
        Error::new(format!("cannot use {}: {cause}", input::name(self.path)), self.advice)
    }
}
