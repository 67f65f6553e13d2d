//! A file's text after replacements, for a harness that fills in placeholders before it parses.

use std::ops::Range;

/// Remembers which place in the file each place in the text came from.
pub struct Rewritten<'t> {
    pub(super) original: &'t str,
    text: String,
    passes: Vec<Vec<Splice>>,
}

struct Splice {
    old: Range<usize>,
    new: Range<usize>,
}

impl<'t> Rewritten<'t> {
    pub fn new(original: &'t str) -> Self {
        Self { original, text: original.to_owned(), passes: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces ranges of the present text, which must be in order and must not overlap.
    pub fn replace(&mut self, replacements: Vec<(Range<usize>, String)>) {
        let mut text = String::with_capacity(self.text.len());
        let mut splices = Vec::with_capacity(replacements.len());
        let mut copied = 0;
        for (old, replacement) in replacements {
            text.push_str(&self.text[copied..old.start]);
            let start = text.len();
            text.push_str(&replacement);
            copied = old.end;
            splices.push(Splice { old, new: start..text.len() });
        }
        self.text = text + &self.text[copied..];
        self.passes.push(splices);
    }

    /// The offset in the file. An offset inside a replacement maps to the start of what it replaced.
    pub fn origin(&self, offset: usize) -> usize {
        self.passes.iter().rev().fold(offset, |offset, splices| {
            let begun = splices.partition_point(|splice| splice.new.start <= offset);
            match splices[..begun].last() {
                Some(splice) if offset < splice.new.end => splice.old.start,
                Some(splice) => splice.old.end + (offset - splice.new.end),
                None => offset,
            }
        })
    }
}
