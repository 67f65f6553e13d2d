//! Finds and reads files of conversation records, in bounded memory.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::host::{Disk, Host, file_name};
use crate::model::record::{Records, Source};

/// A longer line is passed over, and so is a longer file that is one JSON document.
pub const MAX_RECORD_BYTES: usize = 32 << 20;
const BUFFER_BYTES: usize = 256 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const UNREADABLE: &str = "it cannot be read";
pub const UNKNOWN_FORMAT: &str = "it is damaged, or in a format that this release does not know";

/// Why the rest of a source could not be read.
pub type SourceResult = Result<(), &'static str>;
pub type Reader = fn(&Host, &Path, &mut Records) -> SourceResult;

/// A string of a record, which is borrowed unless it has escapes.
#[derive(Deserialize, Default, Hash)]
pub struct Text<'r>(#[serde(borrow)] Cow<'r, str>);

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The files at most `depth` levels below `folder` whose names `is_wanted`. A folder that cannot be
/// listed is a source too, which then fails to be read.
pub fn sources(
    host: &Host,
    folder: &Path,
    depth: usize,
    is_wanted: fn(&str) -> bool,
    reader: Reader,
) -> Vec<Source> {
    let Ok(children) = host.list(folder) else {
        return vec![Source { path: folder.to_owned(), reader: |_, _, _| Err(UNREADABLE) }];
    };
    let below = |path: PathBuf| match is_wanted(&file_name(&path)) {
        true => vec![Source { path, reader }],
        false if depth > 1 && host.is_dir(&path) => {
            sources(host, &path, depth - 1, is_wanted, reader)
        }
        false => Vec::new(),
    };
    children.into_iter().flat_map(below).collect()
}

pub fn is_json_lines(name: &str) -> bool {
    name.ends_with(".jsonl")
}

pub fn open(host: &Host, path: &Path) -> Result<std::fs::File, &'static str> {
    let path = host.files.openable(path).ok_or(UNREADABLE)?;
    Disk::open(&path).map(|(file, _)| file).or(Err(UNREADABLE))
}

/// The bytes of a file that is one JSON document.
pub fn document(host: &Host, path: &Path) -> Result<Vec<u8>, &'static str> {
    let mut bytes = Vec::new();
    open(host, path)?
        .take(MAX_RECORD_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .or(Err(UNREADABLE))?;
    if bytes.len() > MAX_RECORD_BYTES { Err("it is over the limit of 32 MiB") } else { Ok(bytes) }
}

/// Gives each line to `read`, which returns `None` for one that it does not understand.
pub fn each_line(
    file: impl Read,
    records: &mut Records,
    mut read: impl FnMut(&[u8], &mut Records) -> Option<()>,
) -> SourceResult {
    let (mut file, mut line) = (BufReader::with_capacity(BUFFER_BYTES, file), Vec::new());
    let (mut understood, mut passed_over) = (0, 0);
    while let Some(is_whole) = next_line(&mut file, &mut line).or(Err(UNREADABLE))? {
        match line.trim_ascii() {
            [] => {}
            record if is_whole && read(record, records).is_some() => understood += 1,
            _ => passed_over += 1,
        }
    }
    conclude(records, understood, passed_over)
}

/// Ends the reading of a source. One in which most records were passed over is in another format.
pub fn conclude(records: &mut Records, understood: usize, passed_over: usize) -> SourceResult {
    records.passed_over += passed_over;
    if passed_over > understood { Err(UNKNOWN_FORMAT) } else { Ok(()) }
}

/// `None` at the end of the file, and else whether the line is within the limit.
fn next_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<bool>> {
    line.clear();
    let length = file.by_ref().take(MAX_RECORD_BYTES as u64).read_until(b'\n', line)?;
    let is_whole = length < MAX_RECORD_BYTES || line.ends_with(b"\n");
    if !is_whole {
        file.skip_until(b'\n')?;
    }
    Ok((length > 0).then_some(is_whole))
}

/// serde's error is dropped, since it may quote the record.
pub fn parse<'r, T: Deserialize<'r>>(record: &'r [u8]) -> Option<T> {
    serde_json::from_slice(record.strip_prefix(BYTE_ORDER_MARK).unwrap_or(record)).ok()
}

/// Whether a line that is not torn holds `text`. Results are most of a record's bytes, and this
/// finds the ones to skip many times faster than a parser.
pub fn holds(line: &[u8], text: &str) -> bool {
    line.ends_with(b"}") && memchr::memmem::find(line, text.as_bytes()).is_some()
}

/// Parses a part of a record that was left as text, because its type depends on the record's.
pub fn parse_part<'r, T: Deserialize<'r>>(part: Option<&'r RawValue>) -> Option<T> {
    serde_json::from_str(part?.get()).ok()
}

pub fn size(part: Option<&RawValue>) -> Option<usize> {
    part.map(|part| part.get().len())
}

/// Whether a part is a string that starts with one of `openings`.
pub fn starts_with(part: Option<&RawValue>, openings: &[&str]) -> bool {
    let text = part.and_then(|part| part.get().strip_prefix('"'));
    text.is_some_and(|text| openings.iter().any(|opening| text.starts_with(opening)))
}

pub fn time(text: Option<&Text>) -> Option<Timestamp> {
    text?.parse().ok()
}

pub fn from_milliseconds(count: i64) -> Option<Timestamp> {
    Timestamp::from_millisecond(count).ok()
}
