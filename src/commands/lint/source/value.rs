//! What an expression is known to be.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::program::{Place, ScopeId};
use super::unknown;
use crate::base::word_list::WordList;

/// The packages whose names the evaluator understands. An import of one is never looked up in the
/// sources.
static LIBRARIES: WordList = WordList::new(
    "mcp mcp_types fastmcp pydantic typing typing_extensions collections dataclasses datetime \
     decimal enum inspect pathlib textwrap uuid abc builtins",
);

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unknown,
    Ellipsis,
    /// A string, number, boolean or `None`.
    Scalar(Json),
    List(Vec<Value>),
    Dict(Members),
    /// A built-in, or the dotted name of something imported from outside the sources.
    Named(String),
    Module(PathBuf),
    /// A function or class of the sources, by the scope of its body.
    Defined(ScopeId),
    Attribute(Box<Value>, String),
    Subscript(Box<Value>, Vec<Value>),
    Call(Box<Call>),
}

/// A dict's items, or a call's keyword arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Members {
    pub known: IndexMap<String, Value>,
    /// There may be others, as after `**computed`.
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Value,
    pub positional: Vec<Value>,
    pub keywords: Members,
    pub place: Place,
}

pub fn is_library(dotted: &str) -> bool {
    dotted.split('.').next().is_some_and(|top| LIBRARIES.contains(top))
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Scalar(Json::String(text.into()))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Scalar(json) = self { json.as_str() } else { None }
    }

    /// The text that an f-string shows for this value.
    pub fn interpolated(self) -> Option<String> {
        match self {
            Self::Scalar(Json::String(text)) => Some(text),
            Self::Scalar(Json::Number(number)) => Some(number.to_string()),
            _ => None,
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::Scalar(Json::Null))
    }

    /// The last part of a name from outside the sources.
    pub fn outside_name(&self) -> Option<&str> {
        match self {
            Self::Named(dotted) => dotted.rsplit('.').next(),
            Self::Attribute(_, name) => Some(name),
            _ => None,
        }
    }

    /// `Optional` for `typing.Optional`, and `str` for `str`. Empty for what no library defines.
    pub fn library_name(&self) -> &str {
        match self {
            Self::Named(dotted) if is_library(dotted) || !dotted.contains('.') => {
                self.outside_name().unwrap_or_default()
            }
            _ => "",
        }
    }

    pub fn is_from_sdk(&self) -> bool {
        matches!(self, Self::Named(dotted) if dotted.contains("mcp"))
            && !self.library_name().is_empty()
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    pub fn call_of(&self, library_name: &str) -> Option<&Call> {
        self.as_call().filter(|call| call.callee.library_name() == library_name)
    }

    /// The value as JSON, with the mark for unknown in the place of whatever is not plain data.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Scalar(json) => json.clone(),
            Self::List(items) => {
                let items: Vec<Json> = items.iter().map(Self::to_json).collect();
                if items.contains(&unknown::mark()) { unknown::mark() } else { items.into() }
            }
            Self::Dict(members) => members.to_json(),
            _ => unknown::mark(),
        }
    }
}

impl Members {
    /// An argument that is `None` counts as not given. One that may be among the unseen members is
    /// unknown.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let hidden = self.is_open.then_some(&Value::Unknown);
        self.known.get(key).or(hidden).filter(|value| !value.is_none())
    }

    /// Like [`Self::get`], but only for a member that is written out.
    pub fn given(&self, key: &str) -> Option<&Value> {
        self.known.get(key).filter(|value| !value.is_none())
    }

    /// Adds `**other`.
    pub fn spread(&mut self, other: Value) {
        match other {
            Value::Dict(other) => {
                self.known.extend(other.known);
                self.is_open |= other.is_open;
            }
            _ => self.is_open = true,
        }
    }

    pub fn to_json(&self) -> Json {
        let mut object = if self.is_open { unknown::mark() } else { serde_json::json!({}) };
        for (key, value) in &self.known {
            object[key] = value.to_json();
        }
        object
    }
}

impl Call {
    pub fn argument(&self, position: usize, key: &str) -> Option<&Value> {
        self.positional
            .get(position)
            .filter(|value| !value.is_none())
            .or_else(|| self.keywords.get(key))
    }
}
