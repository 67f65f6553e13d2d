//! Reads TOML, and names the cause of a fault without quoting the file.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};

use super::json_fault::{self, Advice, advice};
use super::limits::Limit;
use super::scanner::CURLY_QUOTES;
use super::statements::{self, Statement};
use super::{Diagnostic, Document, KeyPath, Location, Locator, MAX_DEPTH, Node, Value, salvage};

const JSON: Advice =
    advice("JSON in a TOML file", "Write it as TOML tables with `key = value` lines");

pub(super) fn parse(text: &str, locator: &Locator) -> Document {
    let (table, errors) = DeTable::parse_recoverable(text);
    let Some(first) = errors.iter().min_by_key(|error| offset_of(error)) else {
        let mut builder = Builder { locator, base: 0, fault: None };
        let root = builder.table(locator.locate(0), table.get_ref(), 0);
        return Document { fault: builder.fault, ..Document::of(root) };
    };
    if text.trim_start().starts_with('{') || salvage::lacks_outer_braces(text) {
        let fault = JSON.at(&locator.locate(offset_of(first)));
        return Document { fault: Some(fault), ..salvage::read(text, 0, locator) };
    }
    let statements = statements::split(text);
    let fault = unclosed(&statements, offset_of(first), locator)
        .unwrap_or_else(|| diagnose(text, first, locator));
    Document { fault: Some(fault), ..Document::of(salvaged(&statements, locator)) }
}

fn offset_of(error: &Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

/// The parser's own recovery stops at many faults, so each statement is parsed alone.
fn salvaged(statements: &[Statement], locator: &Locator) -> Node {
    let mut root = Node::empty_table(locator.locate(0));
    'sections: for section in statements.chunk_by(|_, next| !next.is_header) {
        let mut table = &mut root;
        let header = section.iter().take_while(|statement| statement.is_header);
        for (offset, name) in header.flat_map(Statement::keys).take(MAX_DEPTH) {
            let at = locator.locate_value(offset..offset + name.len(), table.at.keys.join(name));
            add(table, Node::holding(name, Node::empty_table(at)));
            let Some(inner) = table.as_table_mut().and_then(|members| members.get_mut(name)) else {
                continue 'sections;
            };
            table = inner;
        }
        for assignment in section.iter().filter(|statement| !statement.is_header) {
            let (parsed, _) = DeTable::parse_recoverable(assignment.text);
            let mut builder = Builder { locator, base: assignment.offset, fault: None };
            add(table, builder.table(table.at.clone(), parsed.get_ref(), 0));
        }
    }
    root
}

/// Joins two tables. Where both have a key, the first value stays.
fn add(table: &mut Node, more: Node) {
    let (Some(members), Value::Table(more)) = (table.as_table_mut(), more.value) else { return };
    for (key, node) in Arc::unwrap_or_clone(more) {
        match members.get_mut(&key) {
            Some(first) => add(first, node),
            None => _ = members.insert(key, node),
        }
    }
}

struct Builder<'a> {
    locator: &'a Locator<'a>,
    /// Where the parsed text starts in the file.
    base: usize,
    fault: Option<Diagnostic>,
}

impl Builder<'_> {
    fn table(&mut self, at: Location, table: &DeTable, depth: usize) -> Node {
        let members = table.iter().map(|(key, value)| {
            let name: &str = key.get_ref();
            (name.to_owned(), self.node(key.span(), at.keys.join(name), value, depth + 1))
        });
        let members = members.collect();
        Node::table(at, members)
    }

    /// `start` is the span of a member's key, or of a list's item.
    fn node(
        &mut self,
        start: Range<usize>,
        keys: KeyPath,
        value: &Spanned<DeValue>,
        depth: usize,
    ) -> Node {
        let span = self.base + start.start..self.base + start.end.max(value.span().end);
        let at = self.locator.locate_value(span, keys);
        let value = match value.get_ref() {
            _ if depth > MAX_DEPTH => {
                self.fault.get_or_insert_with(|| Limit::Depth.fault(&at));
                Value::Null
            }
            DeValue::String(text) => Value::String(text.as_ref().into()),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| Value::number(number.as_str()), Value::Integer),
            DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(items) => {
                let items = items.iter().enumerate();
                let items = items.map(|(index, item)| {
                    self.node(item.span(), at.keys.join(index), item, depth + 1)
                });
                Value::List(items.collect())
            }
            DeValue::Table(table) => return self.table(at, table, depth),
        };
        Node { at, value }
    }
}

/// The parser notices a missing bracket only in the statement after it.
fn unclosed(statements: &[Statement], noticed: usize, locator: &Locator) -> Option<Diagnostic> {
    let suspect = statements.iter().rfind(|statement| statement.offset < noticed)?;
    let (_, errors) = DeTable::parse_recoverable(suspect.text);
    let advice = match errors.iter().map(Error::message).collect::<Vec<_>>()[..] {
        [only] if only.starts_with("unclosed array,") => json_fault::OPEN_LIST,
        [only] if only.starts_with("unclosed inline table") => json_fault::OPEN_OBJECT,
        _ => return None,
    };
    Some(advice.at(&locator.locate(suspect.offset)))
}

fn diagnose(text: &str, error: &Error, locator: &Locator) -> Diagnostic {
    let offset = text.floor_char_boundary(offset_of(error));
    let at = locator.locate(offset);
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default().trim_start();
    let (message, rest) = (error.message(), &text[offset..]);
    let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
    let foreign = json_fault::foreign_text(line).or_else(|| json_fault::foreign_text(rest));
    let known = match foreign {
        Some(advice) => advice,
        None if line.contains(CURLY_QUOTES) => json_fault::CURLY,
        None if salvage::lacks_outer_braces(line) => JSON,
        None if line.starts_with("//") => advice("a `//` comment", "Start the comment with `#`"),
        None if says(&["escape", "unicode"]) => advice(
            "a backslash that starts no TOML escape, as in a Windows path",
            r"Put the path in single quotes (`'C:\Users'`)",
        ),
        None if says(&["duplicate"]) => {
            advice("a key or table given twice", "Merge or rename one of the two")
        }
        None if says(&["must be quoted", "invalid float", "invalid boolean"]) => {
            json_fault::BARE_VALUE
        }
        None => {
            let fix = "Correct the syntax at this place";
            return Diagnostic::malformed(&at, format!("invalid TOML ({message})"), fix);
        }
    };
    known.at(&at)
}
