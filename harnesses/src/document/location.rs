//! Places in files.

use std::path::Path;
use std::sync::Arc;

use super::Rewritten;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// A file, or `$NAME` for text that came from an environment variable.
    pub path: Arc<Path>,
    /// From 1; 0 when the place is the file as a whole. Columns count characters.
    pub line: u32,
    pub column: u32,
}

/// No place at all.
impl Default for Location {
    fn default() -> Self {
        Self::file(Path::new(""))
    }
}

impl Location {
    /// `None` for [`Self::default`].
    pub fn known(&self) -> Option<&Self> {
        Some(self).filter(|at| !at.path.as_os_str().is_empty())
    }

    pub fn file(path: &Path) -> Self {
        Self { path: path.into(), line: 0, column: 0 }
    }

    pub fn variable(name: &str) -> Self {
        Self::file(Path::new(&format!("${name}")))
    }

    pub(super) fn start_of(path: &Arc<Path>) -> Self {
        Self { path: path.clone(), line: 1, column: 1 }
    }
}

/// Turns byte offsets into locations. Its size depends on the text's alone, not on its lines.
pub struct Locator<'t> {
    path: Arc<Path>,
    text: &'t [u8],
    /// Set if offsets are those of a rewritten copy of `text`.
    rewritten: Option<&'t Rewritten<'t>>,
    /// Where each block starts, so that a huge file on one line stays linear.
    block_starts: Vec<Position>,
}

/// A line and a column.
type Position = (u32, u32);

const BLOCK_BYTES: usize = 128;

impl<'t> Locator<'t> {
    pub fn new(path: Arc<Path>, text: &'t str) -> Self {
        let mut position = (1, 1);
        let mut block_starts = vec![position];
        for block in text.as_bytes().chunks(BLOCK_BYTES) {
            position = advance(position, block);
            block_starts.push(position);
        }
        Self { path, text: text.as_bytes(), rewritten: None, block_starts }
    }

    pub fn through(path: Arc<Path>, rewritten: &'t Rewritten) -> Self {
        Self { rewritten: Some(rewritten), ..Self::new(path, rewritten.original) }
    }

    pub fn locate(&self, offset: usize) -> Location {
        let offset = self.rewritten.map_or(offset, |it| it.origin(offset)).min(self.text.len());
        let block = offset / BLOCK_BYTES;
        let (line, column) =
            advance(self.block_starts[block], &self.text[block * BLOCK_BYTES..offset]);
        Location { path: self.path.clone(), line, column }
    }
}

fn advance((line, column): Position, bytes: &[u8]) -> Position {
    if !bytes.contains(&b'\n') {
        return (line, column + characters(bytes) as u32);
    }
    let breaks = bytes.iter().filter(|byte| **byte == b'\n').count();
    let last_line = bytes.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    (line + breaks as u32, 1 + characters(last_line) as u32)
}

fn characters(bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        bytes.len()
    } else {
        bytes.iter().filter(|it| **it & 0xC0 != 0x80).count()
    }
}
