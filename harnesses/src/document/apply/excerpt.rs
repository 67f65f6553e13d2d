//! The part of a file that patches concern.
//!
//! An editable tree of a whole 50 MB state file would take gigabytes. So each member of a JSON
//! object that no patch reaches is replaced by a stub while the rest is edited.

use std::ops::Range;
use std::path::Path;

use crate::document::{Diagnostic, Document, FileFormat, Key, Node, Patch};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const STUB: &str = r#""\u0000omitted":0"#;

pub struct Excerpt<'f> {
    /// The file without its byte order mark, and with stubs.
    pub bytes: Vec<u8>,
    mark: &'f [u8],
    /// What each stub stands for, in order.
    omitted: Vec<&'f [u8]>,
}

impl<'f> Excerpt<'f> {
    pub fn of(file: &Path, present: &'f [u8], patches: &[&Patch]) -> Result<Self, Diagnostic> {
        let body = present.strip_prefix(BYTE_ORDER_MARK).unwrap_or(present);
        let mut spans = Vec::new();
        if FileFormat::of(file) == FileFormat::Json {
            let document = Document::parse(file, &with_valid_utf8(body), FileFormat::Json.syntax());
            document.fault.map_or(Ok(()), Err)?;
            let renamed: Vec<Vec<Key>> =
                patches.iter().filter_map(|patch| patch.renamed_keys()).collect();
            let paths = patches.iter().map(|patch| &patch.keys).chain(&renamed);
            find_unreached(&document.root, &Vec::from_iter(paths.map(Vec::as_slice)), &mut spans);
            spans.sort_by_key(|span| span.start);
        }
        let (mut bytes, mut omitted, mut copied) = (Vec::new(), Vec::new(), 0);
        for span in spans {
            bytes.extend(&body[copied..span.start]);
            bytes.extend(STUB.as_bytes());
            copied = span.end;
            omitted.push(&body[span]);
        }
        bytes.extend(&body[copied..]);
        Ok(Self { bytes, mark: &present[..present.len() - body.len()], omitted })
    }

    /// The whole file, given the excerpt as it was edited. `None` if a stub was lost or added.
    pub fn restore(&self, edited: &str) -> Option<Vec<u8>> {
        let pieces: Vec<&str> = edited.split(STUB).collect();
        let gaps = [self.mark].into_iter().chain(self.omitted.iter().copied());
        let parts: Vec<&[u8]> =
            gaps.zip(&pieces).flat_map(|(gap, piece)| [gap, piece.as_bytes()]).collect();
        (pieces.len() == self.omitted.len() + 1).then(|| parts.concat())
    }
}

/// Collects the spans of the members below `node` that lie on none of `paths`.
fn find_unreached(node: &Node, paths: &[&[Key]], spans: &mut Vec<Range<usize>>) {
    if paths.iter().any(|path| path.is_empty()) {
        return;
    }
    for (name, member) in node.members() {
        let through = paths.iter().filter(|path| path[0].name() == Some(name));
        match Vec::from_iter(through.map(|path| &path[1..])).as_slice() {
            [] => spans.push(member.at.span.start as usize..member.at.span.end as usize),
            below => find_unreached(member, below, spans),
        }
    }
}

/// Replaces each invalid byte by one valid byte, so that spans in the text are spans in the file.
/// A second byte order mark, which decoding would drop, is replaced too.
fn with_valid_utf8(bytes: &[u8]) -> Vec<u8> {
    let mut valid = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        valid.extend(chunk.valid().as_bytes());
        valid.extend(chunk.invalid().iter().map(|_| b'?'));
    }
    if valid.starts_with(BYTE_ORDER_MARK) {
        valid[..BYTE_ORDER_MARK.len()].fill(b'?');
    }
    valid
}
