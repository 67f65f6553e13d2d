//! What a caller may ask. `tools.json` describes the same to the model.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::base::error::{Error, Result};

#[derive(PartialEq)]
pub struct Question {
    pub topic: Topic,
    pub verbose: bool,
}

#[derive(PartialEq)]
pub enum Topic {
    Installed { launch: bool },
    Why { name: String, launch: bool },
    Check { files: Vec<String> },
    Lint { tools: Value },
    Name { name: String },
}

/// Takes arguments out one by one. Its errors name an argument and never quote a value.
struct Arguments(Map<String, Value>);

impl Question {
    /// Also returns the page asked for, from 1.
    pub fn parse(tool: &str, arguments: Map<String, Value>) -> Result<(Self, usize)> {
        let mut given = Arguments(arguments);
        let topic = match tool {
            "installed" => Topic::Installed { launch: given.optional("launch")? },
            "why" => {
                Topic::Why { name: given.required("name")?, launch: given.optional("launch")? }
            }
            "check" => Topic::Check { files: given.optional("files")? },
            "lint" => Topic::Lint { tools: given.required("tools")? },
            "name" => Topic::Name { name: given.required("name")? },
            _ => return Err(Error::new("there is no such tool", "Use one from tools/list")),
        };
        let (verbose, page) = (given.optional("verbose")?, given.optional::<usize>("page")?);
        match given.0.keys().next() {
            Some(extra) => Err(refusal(extra, "is not one that this tool takes")),
            None => Ok((Self { topic, verbose }, page.max(1))),
        }
    }
}

impl Arguments {
    fn optional<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T> {
        Ok(self.take(name)?.unwrap_or_default())
    }

    fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        self.take(name)?.ok_or_else(|| refusal(name, "is missing"))
    }

    fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let value = self.0.remove(name).unwrap_or_default();
        Option::<T>::deserialize(value).map_err(|_| refusal(name, "has the wrong type"))
    }
}

fn refusal(argument: &str, fault: &str) -> Error {
    Error::new(format!("the argument `{argument}` {fault}"), "Follow the tool's input schema")
}
