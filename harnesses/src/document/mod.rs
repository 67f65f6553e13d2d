//! JSON and TOML as one tree with positions, read exactly as strictly as a harness reads them.
//!
//! [`Document::parse`] reads a file, and [`apply`] lays [`Patch`]es over its bytes.

mod apply;
mod diagnostic;
mod json;
mod json_fault;
mod key_path;
mod limits;
mod location;
mod node;
mod patch;
mod plist;
mod rewritten;
mod salvage;
mod scanner;
mod screen;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod toml;
mod tree;

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

pub use apply::{apply, carry_over};
pub use diagnostic::{Code, Diagnostic, Fix};
pub use key_path::{Key, KeyPath};
pub(crate) use limits::head_bytes;
pub use limits::{Allowance, JsonSize, MAX_DEPTH};
pub use location::{Location, Locator};
pub use node::{Node, Table, Value};
pub use patch::{Operation, Patch, merge_patch};
pub use rewritten::Rewritten;
pub(crate) use salvage::loose_pairs;
pub use syntax::{Dialect, FileFormat, Syntax};
pub use tree::{Document, Repeat};

impl Document {
    pub fn parse(path: &Path, bytes: &[u8], syntax: Syntax) -> Self {
        Self::parse_within(path, bytes, syntax, &Allowance::default()).0
    }

    /// Takes the memory that the file needs from `allowance`, or refuses the file. Also returns how
    /// much of that is free again once the document is dropped.
    pub(crate) fn parse_within(
        path: &Path,
        bytes: &[u8],
        syntax: Syntax,
        allowance: &Allowance,
    ) -> (Self, usize) {
        if matches!(syntax, Syntax::PropertyList) {
            return (plist::parse(path, bytes), 0);
        }
        let start = Location::new(path.into(), 1, 1);
        let taken = allowance.take_for_text(bytes, syntax);
        let bytes = if taken.is_ok() { bytes } else { limits::head_bytes(bytes) };
        let text = text_of(bytes);
        let mut document =
            Self::parse_text(&text, syntax, &Locator::new(start.path.clone(), &text));
        let over_limit = taken.err().map(|limit| limit.fault(&start));
        let too_many = allowance.take_for_servers(&mut document.root);
        let bad_encoding = encoding_fault(bytes, syntax, &start);
        document.fault = over_limit.or(bad_encoding).or(document.fault).or(too_many);
        (document, taken.unwrap_or_default())
    }

    /// Reads the rewritten text, with the places of the file that it was made from.
    pub(crate) fn parse_rewritten(
        path: &Path,
        rewritten: &Rewritten,
        syntax: Syntax,
        allowance: &Allowance,
    ) -> Self {
        if let Err(limit) = allowance.take_for_text(rewritten.text().as_bytes(), syntax) {
            return Self::failed(limit.fault(&Location::file(path)));
        }
        let mut document =
            Self::parse_text(rewritten.text(), syntax, &Locator::through(path.into(), rewritten));
        let too_many = allowance.take_for_servers(&mut document.root);
        Self { fault: document.fault.or(too_many), ..document }
    }

    fn parse_text(text: &str, syntax: Syntax, locator: &Locator) -> Self {
        let mut document = match syntax {
            Syntax::Json(dialect) => json::parse(text, dialect, locator),
            Syntax::Toml => toml::parse(text, locator),
            Syntax::PropertyList => plist::parse(&locator.locate(0).path, text.as_bytes()),
        };
        if document.root.as_table().is_none() {
            let start = locator.locate(0);
            let cause = format!("{} where the outer object should be", document.root.kind());
            let fix = "Make the file one `{ }` object";
            document.fault.get_or_insert(Diagnostic::malformed(&start, cause, fix));
            document.root = Node::empty_table(start);
        }
        document
    }
}

/// A file's text, without its byte order mark. It is UTF-8 unless that mark says UTF-16, and bytes
/// that are not valid become U+FFFD.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Why a harness rejects the file's encoding, if it does.
fn encoding_fault(bytes: &[u8], syntax: Syntax, start: &Location) -> Option<Diagnostic> {
    let marked_as = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let cause = match (marked_as, syntax) {
        (Some(encoding), _) if encoding != UTF_8 => "UTF-16 text, as Windows PowerShell writes it",
        (Some(_), Syntax::Json(dialect)) if !dialect.byte_order_mark => "a byte order mark",
        // JavaScript replaces such bytes and reads on; Rust does not.
        (_, Syntax::Toml) if str::from_utf8(bytes).is_err() => "bytes that are not UTF-8",
        _ => return None,
    };
    Some(Diagnostic::malformed(start, cause, "Save the file as UTF-8 without a byte order mark"))
}
