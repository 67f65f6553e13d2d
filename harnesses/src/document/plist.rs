//! Reads a macOS property list, in its XML or binary form. Its values have no lines.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use plist::Value as Plist;

use super::{Diagnostic, Document, Location, MAX_DEPTH, Node, Value};

pub(super) fn parse(path: &Path, bytes: &[u8]) -> Document {
    let at = Location::file(path);
    if let Some(fault) = Diagnostic::unless_small(path, bytes) {
        return Document::failed(fault);
    }
    match Plist::from_reader(Cursor::new(bytes)) {
        Ok(list @ Plist::Dictionary(_)) => Document::of(node(&at, &list, 0)),
        _ => Document::failed(Diagnostic::unreadable(
            &at,
            "it is no property list",
            "Install the profile again",
        )),
    }
}

fn node(at: &Location, value: &Plist, depth: usize) -> Node {
    let child = |value| node(at, value, depth + 1);
    let value = match value {
        _ if depth > MAX_DEPTH => Value::Null,
        Plist::Boolean(flag) => Value::Bool(*flag),
        Plist::Integer(number) => Value::number(&number.to_string()),
        Plist::Real(number) => Value::Float(*number),
        Plist::String(text) => Value::String(text.as_str().into()),
        Plist::Array(items) => Value::List(items.iter().map(child).collect()),
        Plist::Dictionary(members) => Value::Table(Arc::new(
            members.iter().map(|(key, member)| (key.clone(), child(member))).collect(),
        )),
        _ => Value::Null,
    };
    Node { at: at.clone(), value }
}
