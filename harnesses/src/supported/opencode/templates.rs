//! Leads from a substituted tree back to what the file says.
//!
//! OpenCode substitutes in the raw text, so only the substituted text is sure to be JSON. The
//! templates come from a second reading, and the two trees meet by their places in the file.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::settings::SYNTAX;
use crate::document::{Allowance, Document, Location, Locator, Node, Rewritten};
use crate::model::entry::Stop;

/// Opens a string that stands for a placeholder outside quotes, which may become any JSON value.
pub const ANY_VALUE: char = '\u{FFFC}';

pub const ENV: &str = "{env:";
pub const FILE: &str = "{file:";

/// A placeholder outside comments.
pub struct Mark {
    pub range: Range<usize>,
    pub quoted: bool,
}

/// What one placeholder drew on.
#[derive(Clone)]
pub struct Use {
    pub at: Location,
    pub input: Input,
}

#[derive(Clone)]
pub enum Input {
    /// With the value, if that is an absolute path.
    Variable(String, Option<PathBuf>),
    Unset(String),
    File(PathBuf),
    Unreadable(Stop),
}

/// For all sources, by the place of the node that a placeholder stands in.
#[derive(Default)]
pub struct Templates {
    texts: HashMap<Location, String>,
    uses: HashMap<Location, Vec<Use>>,
}

impl Templates {
    /// Reads `text` with its placeholders left in, and keeps the strings that hold one.
    pub fn learn(
        &mut self,
        path: &Path,
        text: &str,
        marks: &[Mark],
        allowance: &Allowance,
    ) -> Document {
        let mut rewritten = Rewritten::new(text);
        let as_json = |mark: &Mark| {
            let escaped = escape(&text[mark.range.clone()]);
            if mark.quoted { escaped } else { format!("\"{ANY_VALUE}{escaped}\"") }
        };
        rewritten.replace(marks.iter().map(|mark| (mark.range.clone(), as_json(mark))).collect());
        let document = Document::parse_rewritten(path, &rewritten, SYNTAX, allowance);
        // Whole values that a variable brings along all stand at its placeholder.
        let locator = Locator::new(path.into(), text);
        for mark in marks {
            self.texts.insert(locator.locate(mark.range.start), text[mark.range.clone()].into());
        }
        for node in nodes_of(&document) {
            if let Some(template) = node.as_str().filter(|text| has_placeholder(text)) {
                self.texts.insert(node.at.clone(), template.replace(ANY_VALUE, ""));
            }
        }
        document
    }

    /// Files each use under the last node of `document` that starts at or before it.
    pub fn attach(&mut self, document: &Document, uses: Vec<Use>) {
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

    pub fn uses_in<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Use> {
        descend(vec![node]).flat_map(|node| self.uses_at(&node.at))
    }

    pub fn uses_at(&self, at: &Location) -> &[Use] {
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
pub fn is_open(node: &Node) -> bool {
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

pub fn marks(text: &str) -> Vec<Mark> {
    let text = &text[..text.rfind('}').map_or(0, |last| last + 1)];
    let (mut marks, mut quoted, mut at) = (Vec::new(), false, 0);
    while let Some(skipped) = text.get(at..).and_then(|rest| rest.find(['"', '\\', '/', '{'])) {
        at += skipped;
        let rest = &text[at..];
        let up_to = |end: &str| rest[2..].find(end).map_or(rest.len(), |it| 2 + it + end.len());
        at += match rest.as_bytes() {
            [b'\\', b'"' | b'\\', ..] => 2,
            [b'/', b'/', ..] if !quoted => up_to("\n"),
            [b'/', b'*', ..] if !quoted => up_to("*/"),
            [b'"', ..] => {
                quoted = !quoted;
                1
            }
            _ => placeholder_length(rest).map_or(1, |length| {
                marks.push(Mark { range: at..at + length, quoted });
                length
            }),
        };
    }
    marks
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
