//! The last resort for a file that even the lenient parser rejects, so that its servers are still
//! named and its secrets masked. It reads torn files, curly quotes, bare values and merge conflicts,
//! in one pass, and never gives up.

use std::sync::{Arc, LazyLock};

use jsonc_parser::{ParseOptions, parse_to_serde_value};
use regex_lite::Regex;

use super::limits::{self, MAX_SALVAGED_VALUES};
use super::scanner::{Scalar, Scanner};
use super::tree::Repeats;
use super::{Document, KeyPath, Location, Locator, MAX_DEPTH, Node, Table, Value};

pub(super) fn lacks_outer_braces(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    scanner.peek().is_some() && scanner.is_at_quoted_key()
}

/// `unclosed` is the number of brackets that the text opens and does not close.
pub(super) fn read(text: &str, unclosed: usize, locator: &Locator) -> Document {
    let repeats = Repeats::default();
    let mut reader = Reader { scanner: Scanner::new(text), locator, repeats, unclosed, values: 0 };
    // The outermost braces count for nothing, since they may be missing, or come twice.
    let mut root = Table::new();
    while reader.scanner.peek().is_some() {
        reader.member(&mut root, &KeyPath::default(), 1);
    }
    Document {
        root: Node::table(locator.locate(0), root),
        fault: None,
        repeats: reader.repeats.found,
    }
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    locator: &'a Locator<'a>,
    repeats: Repeats,
    unclosed: usize,
    values: usize,
}

impl Reader<'_> {
    /// Reads one member into `table`, whose path is `keys`. Anything else is skipped.
    fn member(&mut self, table: &mut Table, keys: &KeyPath, depth: usize) {
        let (start, indent) = (self.scanner.at, self.scanner.indent());
        let Some(key) = self.scanner.key() else { return self.scanner.discard() };
        let name = text(&key);
        let node = self.node(start, keys.join(name.as_str()), indent, depth);
        self.repeats.insert(table, name, node);
    }

    fn node(&mut self, start: usize, keys: KeyPath, indent: Option<usize>, depth: usize) -> Node {
        self.values += 1;
        if self.values > MAX_SALVAGED_VALUES {
            self.scanner.skip_rest();
        }
        let value = match self.scanner.peek() {
            None | Some(',' | ']' | '}') => Value::Null,
            Some('{' | '[') if depth >= MAX_DEPTH => self.skip_container(),
            Some('{') => self.object(&keys, indent, depth + 1),
            Some('[') => self.list(&keys, depth + 1),
            // The value is missing, and this is the next member.
            Some(_) if self.scanner.indent().is_some() && self.scanner.is_at_quoted_key() => {
                Value::Null
            }
            Some(_) => {
                let word = self.scanner.value();
                return scalar(self.locator.locate_value(start..self.scanner.at, keys), &word);
            }
        };
        Node { at: self.locator.locate_value(start..self.scanner.at, keys), value }
    }

    /// `indent` is that of the object's own key.
    fn object(&mut self, keys: &KeyPath, indent: Option<usize>, depth: usize) -> Value {
        self.scanner.skip();
        let mut table = Table::new();
        self.scanner.peek();
        let is_laid_out = self.scanner.indent().is_none_or(|first| Some(first) > indent);
        while let Some(next) = self.scanner.peek() {
            let is_outdented =
                self.scanner.indent().zip(indent).is_some_and(|(next, own)| next <= own);
            match next {
                '}' => {
                    self.scanner.skip();
                    break;
                }
                // The indentation tells where a forgotten brace belongs.
                _ if self.unclosed > 0
                    && is_laid_out
                    && is_outdented
                    && self.scanner.is_at_quoted_key() =>
                {
                    self.unclosed -= 1;
                    break;
                }
                '{' | '[' => _ = self.skip_container(),
                _ => self.member(&mut table, keys, depth),
            }
        }
        Value::Table(Arc::new(table))
    }

    fn list(&mut self, keys: &KeyPath, depth: usize) -> Value {
        self.scanner.skip();
        let mut items = Vec::new();
        while let Some(next) = self.scanner.peek() {
            match next {
                ',' => self.scanner.skip(),
                ']' => {
                    self.scanner.skip();
                    break;
                }
                _ if next == '}' || self.scanner.is_at_quoted_key() => {
                    self.unclosed = self.unclosed.saturating_sub(1);
                    break;
                }
                _ => items.push(self.node(self.scanner.at, keys.join(items.len()), None, depth)),
            }
        }
        Value::List(items)
    }

    fn skip_container(&mut self) -> Value {
        let mut open = 0_usize;
        while let Some(next) = self.scanner.peek() {
            self.scanner.discard();
            match next {
                '{' | '[' => open += 1,
                '}' | ']' if open <= 1 => break,
                '}' | ']' => open -= 1,
                _ => {}
            }
        }
        Value::Null
    }
}

/// Bare words are read as JSON5, which has the numbers that people write by hand.
fn scalar(at: Location, scalar: &Scalar) -> Node {
    let is_literal =
        scalar.quote.is_none() && !scalar.raw.is_empty() && !scalar.raw.contains(['{', '[']);
    match is_literal.then(|| parse_to_serde_value(scalar.raw, &ParseOptions::default())) {
        Some(Ok(literal)) => Node::from_json(&at, &literal),
        _ => Node::string(at, &text(scalar)),
    }
}

/// A string whose escapes are not valid, such as a Windows path, is taken as it stands.
fn text(Scalar { raw, quote }: &Scalar) -> String {
    let decoded = match quote {
        _ if !raw.contains('\\') => None,
        Some('\'') => parse_to_serde_value(&format!("'{raw}'"), &ParseOptions::default()).ok(),
        Some(_) => serde_json::from_str(&format!("\"{raw}\"")).ok(),
        None => None,
    };
    decoded.unwrap_or_else(|| (*raw).to_owned())
}

/// Everything shaped like `name = value` or `"name": "value"`, for the secrets that stand in the
/// part of a file that no reading reaches.
pub(crate) fn loose_pairs(text: &str) -> Vec<(&str, &str)> {
    static PAIR: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(
            r#"([\w.-]+)["'”’]?[ \t]*[:=][ \t]*(?:["'“‘]([^"'”’\r\n]+)|([^\s"'“‘,{}\[\]]+))"#,
        )
        .ok()
    });
    // The search is slow, and hand-edited files, which are the ones that break, are small.
    let head = limits::head(text);
    let pairs = PAIR.iter().flat_map(|pair| pair.captures_iter(head));
    pairs
        .filter_map(|pair| Some((pair.get(1)?.as_str(), pair.get(2).or(pair.get(3))?.as_str())))
        .collect()
}
