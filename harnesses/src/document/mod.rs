//! JSON and TOML as one tree with positions, read exactly as strictly as a harness reads them.

mod diagnostic;
mod json;
mod json_fault;
mod limits;
mod location;
mod node;
mod plist;
mod rewritten;
mod salvage;
mod scanner;
mod screen;
mod statements;
#[cfg(test)]
mod tests;
mod toml;
mod tree;

use std::path::Path;

pub use diagnostic::{Code, Diagnostic, Fix};
pub(crate) use limits::head_bytes;
pub use limits::{Allowance, JsonSize, MAX_DEPTH};
pub use location::{Location, Locator};
pub use node::{Node, Table, Value};
pub use rewritten::Rewritten;
pub(crate) use salvage::loose_pairs;

#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    Json(Dialect),
    Toml,
    PropertyList,
}

/// What a harness accepts beyond strict JSON.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub(crate) byte_order_mark: bool,
    pub(crate) comments: bool,
    pub(crate) trailing_commas: bool,
    /// A file of no bytes reads as `{}`.
    pub empty: bool,
}

impl Dialect {
    /// Public for the fuzz targets.
    pub const STRICT: Self =
        Self { byte_order_mark: false, comments: false, trailing_commas: false, empty: false };
    pub(crate) const JSONC: Self =
        Self { byte_order_mark: true, comments: true, trailing_commas: true, empty: true };
}

#[derive(Clone)]
pub struct Document {
    /// Always a table. With a fault it is a lenient second reading, good for naming the servers
    /// and masking their secrets, but not for deciding what loads.
    pub root: Node,
    /// Why the harness does not accept the file.
    pub fault: Option<Diagnostic>,
    /// Keys given twice in one JSON object. `root` holds the last.
    pub repeats: Vec<Repeat>,
}

#[derive(Clone)]
pub struct Repeat {
    /// The keys from the root down to the repeated one.
    pub path: Vec<String>,
    pub lost: Node,
    pub winner: Location,
}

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
        let start = Location::start_of(&path.into());
        let taken = allowance.take_for_text(bytes, syntax);
        let bytes = if taken.is_ok() { bytes } else { limits::head_bytes(bytes) };
        let (text, encoding_fault) = decode(bytes, syntax, &start);
        let mut document =
            Self::parse_text(&text, syntax, &Locator::new(start.path.clone(), &text));
        let over_limit = taken.err().map(|limit| limit.fault(&start));
        let too_many = allowance.take_for_servers(&mut document.root);
        document.fault = over_limit.or(encoding_fault).or(document.fault).or(too_many);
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
            document.fault.get_or_insert(Diagnostic::malformed(
                &start,
                cause,
                "Make the file one `{ }` object",
            ));
            document.root = Node::empty_table(start);
        }
        document
    }

    pub fn of(root: Node) -> Self {
        Self { root, fault: None, repeats: Vec::new() }
    }

    pub fn failed(fault: Diagnostic) -> Self {
        Self { root: Node::empty_table(fault.at.clone()), fault: Some(fault), repeats: Vec::new() }
    }

    /// The root, if the harness accepts the file.
    pub fn accepted(&self) -> Option<&Node> {
        self.fault.is_none().then_some(&self.root)
    }
}

/// A file's text whatever its encoding, without a byte order mark.
pub fn text_of(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    match utf16(bytes) {
        Some(text) => text.into(),
        None => String::from_utf8_lossy(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes)),
    }
}

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

fn decode<'a>(
    bytes: &'a [u8],
    syntax: Syntax,
    start: &Location,
) -> (std::borrow::Cow<'a, str>, Option<Diagnostic>) {
    let cause = match syntax {
        _ if utf16_layout(bytes).is_some() => Some("UTF-16 text, as Windows PowerShell writes it"),
        Syntax::Json(dialect) if !dialect.byte_order_mark && bytes.starts_with(UTF8_MARK) => {
            Some("a byte order mark")
        }
        // JavaScript replaces such bytes and reads on; Rust does not.
        Syntax::Toml if str::from_utf8(bytes).is_err() => Some("bytes that are not UTF-8"),
        _ => None,
    };
    let fix = "Save the file as UTF-8 without a byte order mark";
    (text_of(bytes), cause.map(|cause| Diagnostic::malformed(start, cause, fix)))
}

type UnitReader = fn([u8; 2]) -> u16;

fn utf16_layout(bytes: &[u8]) -> Option<(&[u8], UnitReader)> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => Some((rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => Some((rest, u16::from_be_bytes)),
        [1..=255, 0, 1..=255, 0, ..] => Some((bytes, u16::from_le_bytes)),
        [0, 1..=255, 0, 1..=255, ..] => Some((bytes, u16::from_be_bytes)),
        _ => None,
    }
}

fn utf16(bytes: &[u8]) -> Option<String> {
    let (body, read) = utf16_layout(bytes)?;
    let units: Vec<u16> = body.as_chunks().0.iter().copied().map(read).collect();
    Some(String::from_utf16_lossy(&units))
}
