//! Reads JSON in a harness's dialect.

use std::sync::Arc;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::json_fault::{Diagnosis, diagnose, screened_out};
use super::screen::Screening;
use super::tree::Members;
use super::{
    Diagnostic, Dialect, Document, Location, Locator, Node, Table, Value, limits, salvage,
};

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
    let (offset, (cause, fix)) =
        match (tree(&parseable, dialect, locator), screened_out(text, &screening)) {
            (Ok(document), None) => return document,
            (Ok(_), Some(fault)) | (Err(fault), None) => fault,
            (Err(stopped), Some(screened)) => stopped.min(screened),
        };
    let fault = Some(Diagnostic::malformed(&locator.locate(offset), cause, fix));
    Document { fault, ..salvage::read(text, screening.open.len(), locator) }
}

fn options(dialect: Dialect) -> ParseOptions {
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

fn tree(text: &str, dialect: Dialect, locator: &Locator) -> Result<Document, Diagnosis> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options(dialect));
    let value = parsed.map_err(|error| diagnose(text, &error))?.value;
    let value = value.ok_or((0, ("no content", "Write `{}` or delete the file")))?;
    let mut builder = Builder { locator, members: Members::default() };
    let root = builder.node(locator.locate(value.start()), value);
    Ok(Document { root, fault: None, repeats: builder.members.repeats })
}

struct Builder<'a> {
    locator: &'a Locator<'a>,
    members: Members,
}

impl Builder<'_> {
    fn node(&mut self, at: Location, value: ast::Value) -> Node {
        let value = match value {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
            ast::Value::NumberLit(number) => Value::number(number.value),
            ast::Value::StringLit(text) => Value::String(text.value.into_owned().into()),
            ast::Value::Array(list) => {
                let items = list.elements.into_iter();
                Value::List(
                    items.map(|it| self.node(self.locator.locate(it.start()), it)).collect(),
                )
            }
            ast::Value::Object(object) => Value::Table(Arc::new(self.table(object))),
        };
        Node { at, value }
    }

    fn table(&mut self, object: ast::Object) -> Table {
        let mut members = Table::with_capacity(object.properties.len());
        for member in object.properties {
            let at = self.locator.locate(member.start());
            self.members.enter(member.name.into_string());
            let node = self.node(at, member.value);
            self.members.leave(&mut members, node);
        }
        members
    }
}
