//! Splits a stream where reports start, without parsing it. The chunks can then be parsed in
//! parallel, and a truncated report does not spoil those after it.

use std::io::{self, Read};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

const READ_BYTES: usize = 64 << 10;
const MAX_CHUNK_MIB: usize = 64;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A report starts with a brace at the start of a line, or with the opening that toolscore writes,
/// which may follow a truncated report in the middle of a line. Neither can occur in a JSON string,
/// and a nested object is indented further, so a tool's definition is never taken for a report.
const STARTS: [&str; 3] = ["\n{", "{\n  \"schema_version\"", "{\r\n  \"schema_version\""];
const LONGEST_START: usize = STARTS[2].len();

static FINDER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| AhoCorasick::new(STARTS).ok());

pub struct Chunk {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    pub bytes: Vec<u8>,
}

pub struct Chunks<R> {
    input: R,
    buffer: Vec<u8>,
    /// Where the next chunk starts in `buffer`.
    start: usize,
    ended: bool,
    /// The line on which the next chunk starts.
    pub line: usize,
}

impl<R: Read> Chunks<R> {
    pub fn new(input: R) -> Self {
        Self { input, buffer: Vec::new(), start: 0, ended: false, line: 1 }
    }

    /// The next chunk that is not blank.
    pub fn next_chunk(&mut self) -> io::Result<Option<Chunk>> {
        while !self.ended || self.start < self.buffer.len() {
            let length = self.next_length()?;
            let (line, text) = (self.line, &self.buffer[self.start..][..length]);
            self.start += length;
            if self.start < self.buffer.len() {
                self.line += text.iter().filter(|byte| **byte == b'\n').count();
            }
            let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
            let text = text.strip_suffix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii();
            if !text.is_empty() {
                return Ok(Some(Chunk { line, bytes: text.to_vec() }));
            }
        }
        Ok(None)
    }

    /// Reads on until the chunk's end is in the buffer.
    fn next_length(&mut self) -> io::Result<usize> {
        let mut searched = 1;
        loop {
            let text = &self.buffer[self.start..];
            if let Some(next) = text.get(searched..).and_then(find_start) {
                return Ok(searched + next);
            }
            if self.ended {
                return Ok(text.len());
            }
            if text.len() > MAX_CHUNK_MIB << 20 {
                return Err(io::Error::other(format!(
                    "no report ends within {MAX_CHUNK_MIB} MiB, so the rest was left"
                )));
            }
            searched = text.len().saturating_sub(LONGEST_START).max(1);
            self.refill()?;
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.buffer.reserve(READ_BYTES);
        let read = self.input.by_ref().take(READ_BYTES as u64).read_to_end(&mut self.buffer)?;
        self.ended = read < READ_BYTES;
        Ok(())
    }
}

fn find_start(text: &[u8]) -> Option<usize> {
    let hit = FINDER.as_ref()?.find(text)?;
    Some(hit.start() + usize::from(text[hit.start()] == b'\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_is_found_wherever_a_read_ends() {
        for padding in READ_BYTES - 2 * LONGEST_START..READ_BYTES + 2 {
            for second in ["\n{\"a\":1}", "{\r\n  \"schema_version\": 1}"] {
                let text = "x".repeat(padding) + second;
                let mut chunks = Chunks::new(text.as_bytes());
                let found: Vec<_> = std::iter::from_fn(|| chunks.next_chunk().unwrap()).collect();
                assert_eq!(found.len(), 2, "{padding}");
                assert_eq!(found[0].bytes.len(), padding);
                assert_eq!(found[1].bytes, second.trim().as_bytes());
            }
        }
    }
}
