//! Remembers the template of each value: what the file said before placeholders were filled in.
//!
//! OpenCode substitutes in the raw text, so only the substituted text is sure to be JSON. The
//! templates come from parsing the file a second time, and nodes are matched by their locations.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::document::{Allowance, Dialect, Document, Location, Locator, Node, Rewritten, Syntax};
use crate::model::entry::Stop;

pub const SYNTAX: Syntax = Syntax::Json(Dialect::JSONC);

/// The first character of a string that stands in for a placeholder outside quotes, which may
/// become any JSON value.
pub const ANY_VALUE: char = '\u{FFFC}';

pub const ENV: &str = "{env:";
pub const FILE: &str = "{file:";

/// Where a placeholder stands in the text. Those in comments get no span.
pub struct Span {
    pub range: Range<usize>,
    pub quoted: bool,
}

/// What one placeholder drew on.
#[derive(Clone)]
pub struct Substitution {
    pub at: Location,
    pub input: Input,
}

#[derive(Clone)]
pub enum Input {
    /// `path` is the value, if that is an absolute path.
    Variable {
        name: String,
        path: Option<PathBuf>,
    },
    Unset(String),
    File(PathBuf),
    /// A file that does not exist, which version 2 takes for empty.
    Missing(PathBuf),
    Unreadable(Stop),
}

/// The templates and substitutions of all sources, by the location of the node that holds them.
#[derive(Default)]
pub struct Templates {
    texts: HashMap<Location, String>,
    uses: HashMap<Location, Vec<Substitution>>,
}

impl Templates {
    /// Reads `text` with its placeholders left in, and keeps the strings that hold one.
    pub fn parse_as_written(
        &mut self,
        path: &Path,
        text: &str,
        spans: &[Span],
        allowance: &Allowance,
    ) -> Document {
        let mut rewritten = Rewritten::new(text);
        let as_json = |span: &Span| {
            let escaped = escape(&text[span.range.clone()]);
            if span.quoted { escaped } else { format!("\"{ANY_VALUE}{escaped}\"") }
        };
        rewritten.replace(spans.iter().map(|span| (span.range.clone(), as_json(span))).collect());
        let document = Document::parse_rewritten(path, &rewritten, SYNTAX, allowance);
        // Every node that comes out of a variable has the location of its placeholder.
        let locator = Locator::new(path.into(), text);
        for span in spans {
            self.texts.insert(locator.locate(span.range.start), text[span.range.clone()].into());
        }
        for node in nodes_of(&document) {
            if let Some(template) = node.as_str().filter(|text| has_placeholder(text)) {
                self.texts.insert(node.at.clone(), template.replace(ANY_VALUE, ""));
            }
        }
        document
    }

    /// Assigns each substitution to the last node of `document` that starts at or before it.
    pub fn attach(&mut self, document: &Document, uses: Vec<Substitution>) {
        let mut starts: Vec<&Location> = nodes_of(document).map(|node| &node.at).collect();
        starts.sort_by_key(|at| (at.line, at.column));
        for found in uses {
            let place = (found.at.line, found.at.column);
            let begun = starts.partition_point(|at| (at.line, at.column) <= place);
            if let Some(&start) = starts[..begun].last() {
                self.uses.entry(start.clone()).or_default().push(found);
            }
        }
    }

    /// `node` with every value as it was written. Keys stay substituted.
    pub fn restore(&self, node: &Node) -> Node {
        node.with_strings(&mut |scalar| self.texts.get(&scalar.at).cloned())
    }

    pub fn uses_in<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Substitution> {
        descend(vec![node]).flat_map(|node| self.uses_at(&node.at))
    }

    pub fn uses_at(&self, at: &Location) -> &[Substitution] {
        self.uses.get(at).map_or(&[], Vec::as_slice)
    }
}

fn nodes_of(document: &Document) -> impl Iterator<Item = &Node> {
    descend(document.repeats.iter().map(|repeat| &repeat.lost).chain([&document.root]).collect())
}

fn descend(mut pending: Vec<&Node>) -> impl Iterator<Item = &Node> {
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.items().chain(node.members().map(|(_, member)| member)));
        Some(node)
    })
}

/// Whether the node stands for a value that toolscore has not filled in.
pub fn is_unresolved(node: &Node) -> bool {
    node.as_str().is_some_and(|text| text.starts_with(ANY_VALUE))
}

pub fn has_placeholder(text: &str) -> bool {
    text.contains(ENV) || text.contains(FILE)
}

/// `text` as it stands between the quotes of a JSON string.
pub fn escape(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

pub fn spans(text: &str) -> Vec<Span> {
    let text = &text[..text.rfind('}').map_or(0, |last| last + 1)];
    let (mut spans, mut quoted, mut at) = (Vec::new(), false, 0);
    while let Some(skipped) = text.get(at..).and_then(|rest| rest.find(['"', '\\', '/', '{'])) {
        at += skipped;
        let rest = &text[at..];
        let up_to = |end: &str| rest[2..].find(end).map_or(rest.len(), |gap| 2 + gap + end.len());
        at += match rest.as_bytes() {
            [b'\\', b'"' | b'\\', ..] => 2,
            [b'/', b'/', ..] if !quoted => up_to("\n"),
            [b'/', b'*', ..] if !quoted => up_to("*/"),
            [b'"', ..] => {
                quoted = !quoted;
                1
            }
            _ => placeholder_length(rest).map_or(1, |length| {
                spans.push(Span { range: at..at + length, quoted });
                length
            }),
        };
    }
    spans
}

/// The length of the placeholder that opens `text`. A file's path may hold variables.
fn placeholder_length(text: &str) -> Option<usize> {
    let opening = [ENV, FILE].into_iter().find(|opening| text.starts_with(opening))?;
    let mut length = opening.len();
    for piece in text[length..].split_inclusive('}') {
        length += piece.len();
        if opening == ENV || !piece.contains(ENV) {
            break;
        }
    }
    (length > opening.len() + 1).then_some(length)
}
