//! The tree of a config file.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use secrecy::{ExposeSecret, SecretString};

use super::Location;

/// A value and its place. The place of a table's member starts at its key.
#[derive(Clone, Debug)]
pub struct Node {
    pub at: Location,
    pub value: Value,
}

pub type Table = IndexMap<String, Node>;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    /// Any string of a config may be a secret.
    String(SecretString),
    /// A TOML date. No harness has a setting that takes one, so its value is not kept.
    Date,
    List(Vec<Node>),
    /// Shared, so that copying a file's tree costs nothing.
    Table(Arc<Table>),
}

impl Node {
    pub fn table(at: Location, members: Table) -> Self {
        Self { at, value: Value::Table(Arc::new(members)) }
    }

    pub(crate) fn empty_table(at: Location) -> Self {
        Self::table(at, Table::new())
    }

    pub fn string(at: Location, text: &str) -> Self {
        Self { at, value: Value::String(text.into()) }
    }

    /// A table that holds only `member`, and takes its place from it.
    pub(crate) fn holding(key: &str, member: Self) -> Self {
        Self::table(member.at.clone(), [(key.to_owned(), member)].into())
    }

    /// A tree in which every value has the place `at`.
    pub(crate) fn from_json(at: &Location, json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        let child = |json| Self::from_json(at, json);
        let value = match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => Value::number(&number.to_string()),
            Json::String(text) => Value::String(text.as_str().into()),
            Json::Array(items) => Value::List(items.iter().map(child).collect()),
            Json::Object(members) => Value::Table(Arc::new(
                members.iter().map(|(key, json)| (key.clone(), child(json))).collect(),
            )),
        };
        Self { at: at.clone(), value }
    }

    /// The tree as plain JSON, secrets included.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null | Value::Date => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Integer(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::String(text) => text.expose_secret().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Table(_) => self.members().map(|(key, node)| (key, node.to_json())).collect(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_table()?.get(key)
    }

    pub fn find(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The member `key`, unless it is null.
    pub(crate) fn given(&self, key: &str) -> Option<&Self> {
        self.get(key).filter(|member| !member.is_null())
    }

    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub(crate) fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.as_bool()
    }

    /// The member `key`, if it is the boolean `position`.
    pub(crate) fn switch(&self, key: &str, position: bool) -> Option<&Self> {
        self.get(key).filter(|member| member.as_bool() == Some(position))
    }

    pub(crate) fn members_of<'n>(
        &'n self,
        key: &str,
    ) -> impl Iterator<Item = (&'n str, &'n Self)> + use<'n> {
        self.get(key).into_iter().flat_map(Self::members)
    }

    /// Those members of the table `key` that are strings.
    pub(crate) fn pairs_of<'n>(
        &'n self,
        key: &str,
    ) -> impl Iterator<Item = (&'n str, &'n str)> + use<'n> {
        self.members_of(key).filter_map(|(name, value)| Some((name, value.as_str()?)))
    }

    pub(crate) fn items_of<'n>(&'n self, key: &str) -> impl Iterator<Item = &'n Self> + use<'n> {
        self.get(key).into_iter().flat_map(Self::items)
    }

    pub(crate) fn strings_of<'n>(&'n self, key: &str) -> impl Iterator<Item = &'n str> + use<'n> {
        self.items_of(key).filter_map(Self::as_str)
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Value::Table(members) = &self.value { Some(members) } else { None }
    }

    pub(crate) fn as_table_mut(&mut self) -> Option<&mut Table> {
        if let Value::Table(members) = &mut self.value {
            Some(Arc::make_mut(members))
        } else {
            None
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text.expose_secret()) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// A string, number or boolean as JavaScript would print it.
    pub(crate) fn as_text(&self) -> Option<String> {
        match &self.value {
            Value::Bool(flag) => Some(flag.to_string()),
            Value::Integer(number) => Some(number.to_string()),
            Value::Float(number) => Some(number.to_string()),
            _ => self.as_str().map(str::to_owned),
        }
    }

    /// A table's members in the order written; none for any other value.
    pub fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_table().into_iter().flatten().map(|(key, node)| (key.as_str(), node))
    }

    /// A list's items; none for any other value.
    pub fn items(&self) -> impl Iterator<Item = &Self> {
        self.as_list().into_iter().flatten()
    }

    /// The strings among a list's items.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.items().filter_map(Self::as_str)
    }

    /// A list's items, or else the value itself.
    pub(crate) fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// A table of the members that pass `keep`.
    pub(crate) fn filtered(&self, keep: impl Fn(&str, &Self) -> bool) -> Self {
        let kept = self.members().filter(|(key, member)| keep(key, member));
        Self::table(
            self.at.clone(),
            kept.map(|(key, member)| (key.to_owned(), member.clone())).collect(),
        )
    }

    /// A copy in which each scalar is replaced by the string that `replace` gives for it, if any.
    pub(crate) fn with_strings(&self, replace: &mut impl FnMut(&Self) -> Option<String>) -> Self {
        let value = match &self.value {
            Value::List(items) => {
                Value::List(items.iter().map(|item| item.with_strings(replace)).collect())
            }
            Value::Table(members) => Value::Table(Arc::new(
                members
                    .iter()
                    .map(|(key, member)| (key.clone(), member.with_strings(replace)))
                    .collect(),
            )),
            scalar => {
                replace(self).map_or_else(|| scalar.clone(), |text| Value::String(text.into()))
            }
        };
        Self { at: self.at.clone(), value }
    }

    /// Whether any value of a merged table comes from `file`.
    pub(crate) fn takes_from(&self, file: &Path) -> bool {
        self.members().any(|(_, member)| *member.at.path == *file || member.takes_from(file))
    }

    /// The value's type, for a message.
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::String(_) => "a string",
            Value::Date => "a date",
            Value::List(_) => "a list",
            Value::Table(_) => "an object",
        }
    }

    /// Lays `higher` over this tree: tables merge key by key at every depth, and anything else is
    /// replaced. A key keeps its first position.
    pub fn merge(&mut self, higher: &Self) {
        let Some(lower) = self.as_table_mut().filter(|_| higher.as_table().is_some()) else {
            return self.clone_from(higher);
        };
        for (key, node) in higher.members() {
            match lower.get_mut(key) {
                Some(existing) => existing.merge(node),
                None => _ = lower.insert(key.to_owned(), node.clone()),
            }
        }
        self.at = higher.at.clone();
    }
}

impl Value {
    pub(super) fn number(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Float(text.parse().unwrap_or(f64::NAN)), Self::Integer)
    }
}
