//! Places in files.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{KeyPath, Rewritten};

/// A file, a key path and a span. Places are compared by their file, line and column alone.
#[derive(Clone, Debug)]
pub struct Location {
    /// A file, or `$NAME` for text that came from an environment variable.
    pub path: Arc<Path>,
    /// Where the span starts, from 1; 0 for the file as a whole. Columns count characters.
    pub line: u32,
    pub column: u32,
    /// Empty where the place is not a value inside the file, as with a syntax error.
    pub keys: KeyPath,
    /// Byte offsets into the file's [`text_of`](super::text_of). A member's span runs from its key
    /// to the end of its value. For a TOML table that has a header, it stays within the header.
    pub span: Range<u32>,
}

/// No place at all.
impl Default for Location {
    fn default() -> Self {
        Self::file(Path::new(""))
    }
}

impl Location {
    pub fn new(path: Arc<Path>, line: u32, column: u32) -> Self {
        Self { path, line, column, keys: KeyPath::default(), span: 0..0 }
    }

    pub fn file(path: &Path) -> Self {
        Self::new(path.into(), 0, 0)
    }

    pub fn variable(name: &str) -> Self {
        Self::file(Path::new(&format!("${name}")))
    }

    /// `None` for [`Self::default`].
    pub fn known(&self) -> Option<&Self> {
        Some(self).filter(|at| !at.path.as_os_str().is_empty())
    }

    fn sort_key(&self) -> impl Ord + Hash {
        (&self.path, self.line, self.column)
    }
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.sort_key() == other.sort_key()
    }
}

impl Eq for Location {}

impl Hash for Location {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sort_key().hash(state);
    }
}

/// Turns byte offsets into locations.
pub struct Locator<'t> {
    path: Arc<Path>,
    text: &'t [u8],
    /// Set if offsets are those of a rewritten copy of `text`.
    rewritten: Option<&'t Rewritten<'t>>,
    /// The position at every [`BLOCK_BYTES`]. A table of lines would be slow for a huge file on
    /// one line, and large for a file of empty lines.
    block_starts: Vec<Position>,
}

const BLOCK_BYTES: usize = 128;

impl<'t> Locator<'t> {
    pub fn new(path: Arc<Path>, text: &'t str) -> Self {
        let mut position = Position { line: 1, column: 1 };
        let mut block_starts = vec![position];
        for block in text.as_bytes().chunks(BLOCK_BYTES) {
            position = position.after(block);
            block_starts.push(position);
        }
        Self { path, text: text.as_bytes(), rewritten: None, block_starts }
    }

    pub fn through(path: Arc<Path>, rewritten: &'t Rewritten) -> Self {
        Self { rewritten: Some(rewritten), ..Self::new(path, rewritten.original) }
    }

    pub fn locate(&self, offset: usize) -> Location {
        self.locate_value(offset..offset, KeyPath::default())
    }

    pub(super) fn locate_value(&self, span: Range<usize>, keys: KeyPath) -> Location {
        let [start, end] = [span.start, span.end].map(|offset| {
            self.rewritten.map_or(offset, |text| text.origin(offset)).min(self.text.len())
        });
        let block = start / BLOCK_BYTES;
        let Position { line, column } =
            self.block_starts[block].after(&self.text[block * BLOCK_BYTES..start]);
        Location { path: self.path.clone(), line, column, keys, span: start as u32..end as u32 }
    }
}

#[derive(Clone, Copy)]
struct Position {
    line: u32,
    column: u32,
}

impl Position {
    fn after(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |Self { line, column }, byte| match byte {
            b'\n' => Self { line: line + 1, column: 1 },
            // These bytes continue a character of UTF-8.
            0x80..0xC0 => Self { line, column },
            _ => Self { line, column: column + 1 },
        })
    }
}
