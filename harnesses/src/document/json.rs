//! Reads JSON in a harness's dialect.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::json_fault::{Diagnosis, NO_CONTENT, diagnose, screened_out};
use super::screen::Screening;
use super::tree::Repeats;
use super::{Dialect, Document, KeyPath, Locator, Node, Table, Value, limits, salvage};

pub(super) fn parse(text: &str, dialect: Dialect, locator: &Locator) -> Document {
    if text.is_empty() && dialect.empty {
        return Document::of(Node::empty_table(locator.locate(0)));
    }
    let screening = Screening::of(text);
    if let Some(offset) = screening.too_deep {
        let fault = Some(limits::Limit::Depth.fault(&locator.locate(offset)));
        return Document {
            fault,
            ..salvage::read(limits::head(text), screening.open.len(), locator)
        };
    }
    let parseable = screening.parseable(text);
    let strict = tree(&parseable, &options(dialect), locator);
    let first_fault = match (strict, screened_out(text, &screening)) {
        (Ok(document), None) => return document,
        (Ok(_), Some(fault)) | (Err(fault), None) => fault,
        (Err(stopped), Some(screened)) => stopped.min(screened),
    };
    // The parser would read a string that is not closed into the lines after it.
    let lenient = screening.control_in_string.is_none().then(|| read_leniently(text, locator));
    let second_reading =
        lenient.flatten().unwrap_or_else(|| salvage::read(text, screening.open.len(), locator));
    Document {
        fault: Some(first_fault.advice.at(&locator.locate(first_fault.offset))),
        ..second_reading
    }
}

/// Forgives comments, single quotes, bare keys, and missing or trailing commas. JSON5's escapes stay
/// off, since they would swallow the backslashes of a Windows path that the mask needs whole.
fn read_leniently(text: &str, locator: &Locator) -> Option<Document> {
    let options = ParseOptions {
        allow_loose_object_property_names: true,
        allow_missing_commas: true,
        allow_single_quoted_strings: true,
        ..options(Dialect::JSONC)
    };
    let mut document = tree(text, &options, locator).ok()?;
    document.root.at = locator.locate(0);
    document.root.as_table().is_some().then_some(document)
}

pub(super) fn options(dialect: Dialect) -> ParseOptions {
    ParseOptions {
        allow_comments: dialect.comments,
        allow_trailing_commas: dialect.trailing_commas,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

fn tree(text: &str, options: &ParseOptions, locator: &Locator) -> Result<Document, Diagnosis> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), options);
    let value = parsed.map_err(|error| diagnose(text, &error))?.value.ok_or(NO_CONTENT)?;
    let mut builder = Builder { locator, repeats: Repeats::default() };
    let root = builder.node(value.start()..value.end(), KeyPath::default(), value);
    Ok(Document { root, fault: None, repeats: builder.repeats.found })
}

struct Builder<'a> {
    locator: &'a Locator<'a>,
    repeats: Repeats,
}

impl Builder<'_> {
    fn node(&mut self, span: Range<usize>, keys: KeyPath, value: ast::Value) -> Node {
        let value = match value {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
            ast::Value::NumberLit(number) => Value::number(number.value),
            ast::Value::StringLit(text) => Value::String(text.value.into_owned().into()),
            ast::Value::Array(list) => {
                let items = list.elements.into_iter().enumerate();
                let items = items.map(|(index, item)| {
                    self.node(item.start()..item.end(), keys.join(index), item)
                });
                Value::List(items.collect())
            }
            ast::Value::Object(object) => Value::Table(Arc::new(self.table(&keys, object))),
        };
        Node { at: self.locator.locate_value(span, keys), value }
    }

    fn table(&mut self, keys: &KeyPath, object: ast::Object) -> Table {
        let mut members = Table::with_capacity(object.properties.len());
        for member in object.properties {
            let span = member.start()..member.end();
            let node = self.node(span, keys.join(member.name.as_str()), member.value);
            self.repeats.insert(&mut members, member.name.into_string(), node);
        }
        members
    }
}
