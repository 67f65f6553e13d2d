//! A JSON object from a file that the author names.

use std::fmt::Display;
use std::path::Path;

use serde_json::{Map, Value};

use crate::base::error::{Error, Result};
use crate::base::input;

pub struct JsonFile<'a> {
    pub path: &'a Path,
    /// What the file should look like.
    pub advice: &'static str,
}

impl JsonFile<'_> {
    /// No error quotes a value.
    pub fn read(&self) -> Result<Map<String, Value>> {
        match input::json(self.path).map_err(|cause| self.refusal(cause))? {
            Value::Object(members) => Ok(members),
            _ => Err(self.refusal("it is not an object")),
        }
    }

    pub fn refusal(&self, cause: impl Display) -> Error {
        Error::new(format!("cannot use {}: {cause}", input::name(self.path)), self.advice)
    }
}
