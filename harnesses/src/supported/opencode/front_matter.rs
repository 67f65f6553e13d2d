//! The YAML at the top of a Markdown file, as a tree with positions.

use std::path::Path;
use std::sync::Arc;

use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::templates::{ANY_VALUE, escape};
use crate::document::{Location, MAX_DEPTH, Node, Table, Value};
use crate::model::placeholder::is_name;

/// An empty table for a file without front matter; `None` if OpenCode cannot parse it.
pub fn parse(path: &Path, text: &str) -> Option<Node> {
    let none = || Node::empty_table(Location::file(path));
    let Some(body) = text.strip_prefix("---").filter(|body| body.starts_with(['\r', '\n', ' ']))
    else {
        return Some(none());
    };
    let yaml = body.split_once("\n---").map_or(body, |(yaml, _)| yaml);
    let root = tree(path, yaml).or_else(|| tree(path, &quote_colons(yaml)))?;
    Some(if root.as_table().is_some() { root } else { none() })
}

/// OpenCode's second try forgives a colon in a top-level value, as in `description: Use when: x`.
fn quote_colons(yaml: &str) -> String {
    let is_key = |key: &str| is_name(key.trim_end());
    let quote = |line: &str| match line.split_once(':').map(|(key, value)| (key, value.trim())) {
        Some((key, value))
            if is_key(key) && value.contains(':') && !value.starts_with(['"', '\'']) =>
        {
            format!("{key}: \"{}\"\n", escape(value))
        }
        _ => format!("{line}\n"),
    };
    yaml.lines().map(quote).collect()
}

fn tree(path: &Path, yaml: &str) -> Option<Node> {
    let mut builder = Builder { path: path.into(), parser: Parser::new_from_str(yaml) };
    loop {
        match builder.next()? {
            (Event::StreamStart | Event::DocumentStart, _) => {}
            (Event::StreamEnd, at) => return Some(Node::empty_table(at)),
            (event, at) => return builder.node(event, at, 0),
        }
    }
}

struct Builder<'t> {
    path: Arc<Path>,
    parser: Parser<std::str::Chars<'t>>,
}

impl Builder<'_> {
    fn next(&mut self) -> Option<(Event, Location)> {
        let (event, marker) = self.parser.next_token().ok()?;
        let (line, column) = (marker.line() as u32, marker.col() as u32 + 1);
        Some((event, Location::new(self.path.clone(), line, column)))
    }

    fn node(&mut self, event: Event, at: Location, depth: usize) -> Option<Node> {
        let value = match event {
            _ if depth > MAX_DEPTH => return None,
            Event::Scalar(text, TScalarStyle::Plain, ..) => plain_scalar(&text),
            Event::Scalar(text, ..) => Value::String(text.into()),
            // Aliases are not followed, since a few can stand for billions of nodes.
            Event::Alias(_) => Value::String(ANY_VALUE.to_string().into()),
            Event::SequenceStart(..) => Value::List(self.items(depth + 1)?),
            Event::MappingStart(..) => Value::Table(Arc::new(self.members(depth + 1)?)),
            _ => return None,
        };
        Some(Node { at, value })
    }

    fn items(&mut self, depth: usize) -> Option<Vec<Node>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Some(items),
                (event, at) => items.push(self.node(event, at, depth)?),
            }
        }
    }

    fn members(&mut self, depth: usize) -> Option<Table> {
        let mut members = Table::new();
        loop {
            let (key, at) = match self.next()? {
                (Event::MappingEnd, _) => return Some(members),
                (Event::Scalar(key, ..), at) => (key, at),
                _ => return None,
            };
            let (event, _) = self.next()?;
            if members.insert(key, self.node(event, at, depth)?).is_some() {
                return None;
            }
        }
    }
}

fn plain_scalar(text: &str) -> Value {
    match (text, Yaml::from_str(text)) {
        ("true" | "True" | "TRUE", _) => Value::Bool(true),
        ("false" | "False" | "FALSE", _) => Value::Bool(false),
        (_, Yaml::Null) => Value::Null,
        (_, Yaml::Integer(number)) => Value::Integer(number),
        (_, other) => other.as_f64().map_or_else(|| Value::String(text.into()), Value::Float),
    }
}
